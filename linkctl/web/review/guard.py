"""Keep out other web sites, and the other users of this machine."""

import secrets

from flask import Flask, Response, abort, redirect, request
from werkzeug.wrappers import Response as Redirect

HEADERS = {
    # The drawing's styles are inline. No script is, and nothing can be fetched from elsewhere.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
# Any port, so that a forwarded one works. Another name is a site that has pointed its DNS at this machine.
HOSTS = ["127.0.0.1", "localhost"]


class Guard:
    """Every path begins with a secret. A cookie would not do: browsers send it to every port of a host."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self._tickets: set[str] = set()

    def ticket(self) -> str:
        """A path that leads in once. It can go on a browser's command line, which other users can read."""
        ticket = f"/{secrets.token_urlsafe(24)}"
        self._tickets.add(ticket)
        return ticket

    def protect(self, app: Flask) -> None:
        app.config["TRUSTED_HOSTS"] = HOSTS
        app.before_request(self._check)
        app.after_request(_add_headers)

    def _check(self) -> Redirect | None:
        own = f"http://{request.host}"
        if request.headers.get("Origin", own if request.method == "GET" else None) != own:
            abort(403, "Requests from other sites are refused.")
        if request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            abort(403, "Requests from other sites are refused. Paste the address into the address bar.")
        if request.path in self._tickets:
            self._tickets.remove(request.path)
            return redirect(f"/{self.token}/")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), self.token.encode()):
            abort(403, "Open the address that `linkctl review` printed. It is new each time.")
        return None


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response
