"""The page's addresses. Every step is a whole page, so the browser's Back and bookmarks work."""

import secrets
from pathlib import PurePath
from typing import Any, cast

from flask import (
    Blueprint,
    Flask,
    abort,
    current_app,
    g,
    redirect,
    render_template,
    request,
    send_from_directory,
    url_for,
)
from werkzeug.wrappers import Response

from linkctl.model.decision import Pair, ordered
from linkctl.model.errors import LinkctlError
from linkctl.model.explanation import AccountRef
from linkctl.model.history import MAX_REASON_LENGTH, checked_reason
from linkctl.model.shares import percent
from linkctl.web.review.answers import Answer
from linkctl.web.review.drawing import grouped, neighbourhoods
from linkctl.web.review.guard import Guard
from linkctl.web.review.reviewer import Reviewer
from linkctl.web.review.session import Session, fingerprint

PAGE_ROWS = 30
NAME_LENGTH = 60
COOKIE = "reviewer"  # tells browsers apart. It lets nobody in; the secret in the path does that.
STORED_ANSWERS: dict[str, Answer] = {"confirmed": "yes", "rejected": "no"}
# Not guessed: on Windows the guess comes from the registry, and a browser refuses a script or style of another type.
FILE_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}

pages = Blueprint("pages", __name__)


def create_app(session: Session, guard: Guard) -> Flask:
    root = f"/{guard.token}"
    app = Flask(__name__, static_folder=None)
    app.extensions["review"] = session
    app.config["ROOT"] = root
    app.jinja_env.filters |= {"percent": percent, "number": "{:,}".format}
    app.jinja_env.globals |= {"pair_url": _pair_url, "account_url": _account_url, "name_length": NAME_LENGTH}
    app.jinja_env.globals["reason_length"] = MAX_REASON_LENGTH
    guard.protect(app)
    app.register_blueprint(pages, url_prefix=f"{root}/<any(questions, 'spot-check'):mode>")
    app.add_url_rule(f"{root}/", "start", lambda: redirect(url_for("pages.upcoming", mode="questions")))
    app.add_url_rule(f"{root}/run", "run", _run_status)
    app.add_url_rule(f"{root}/static/<filename>", "static", _static_file)
    return app


def _session() -> Session:
    return current_app.extensions["review"]


def _static_file(filename: str) -> Response:
    return send_from_directory("static", filename, mimetype=FILE_TYPES.get(PurePath(filename).suffix) or abort(404))


def _run_status() -> dict[str, Any]:
    """Asked for every second during a run, and answered without the lock."""
    session = _session()
    run = session.run
    return {"running": session.running, "message": run and run.message, "failed": run and run.failed}


@pages.url_value_preprocessor
def _read_place(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """Every address says which kind of questions to go on with, and between which networks."""
    g.mode = (values or {}).pop("mode")
    g.networks = tuple(sorted(request.args["between"].split(","))) if "between" in request.args else _session().networks


@pages.url_defaults
def _keep_place(endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("mode", g.get("mode"))
    networks = values.pop("networks", g.get("networks", _session().networks))
    if endpoint in ("pages.upcoming", "pages.undo", "pages.link") and networks not in _session().versions:
        return  # a pair can be picked in networks that were never linked, but they have no questions
    if networks != _session().networks:
        values["between"] = ",".join(networks)


@pages.before_request
def _take_turn() -> None:
    if len(g.networks) != 2:
        abort(404)
    session = _session()
    if request.endpoint == "pages.search":  # the first reads every profile, which nobody else should wait for
        g.directories = session.verbs.directories()
    g.locked = session.lock.acquire()


@pages.after_request
def _remember_reviewer(response: Response) -> Response:
    if "new_cookie" in g:
        response.set_cookie(COOKIE, g.new_cookie, path=current_app.config["ROOT"], httponly=True, samesite="Strict")
    return response


@pages.teardown_request
def _end_turn(error: BaseException | None) -> None:
    if g.pop("locked", False):
        _session().lock.release()


@pages.errorhandler(LinkctlError)
def _show_error(error: LinkctlError) -> Response | tuple[str, int]:
    g.locked = g.get("locked") or _session().lock.acquire()
    if request.method == "GET":
        return _page("message.html", title="That did not work", text=str(error)), 409
    _reviewer().messages.append(str(error))
    if "id" in request.args:
        return redirect(_account_url(_named_account()), 303)
    return redirect(_pair_url(*_named_pair()), 303) if "a" in request.args else _go_on()


def _reviewer() -> Reviewer:
    session, cookie = _session(), g.get("new_cookie") or request.cookies.get(COOKIE, "")
    if cookie not in session.reviewers:
        cookie = g.new_cookie = secrets.token_urlsafe()
        session.reviewers[cookie] = Reviewer(session.login)
    return session.reviewers[cookie]


def _page(template: str, **values: Any) -> str:
    reviewer = _reviewer()
    messages, reviewer.messages = reviewer.messages, []
    return render_template(template, sitting=_session(), reviewer=reviewer, messages=messages, **values)


def _pair_url(one: AccountRef, other: AccountRef, endpoint: str = ".pair", **values: Any) -> str:
    a, b = ordered(one, other)
    return url_for(endpoint, a=a.id, b=b.id, networks=(a.network, b.network), **values)


def _account_url(account: AccountRef) -> str:
    return url_for(".account", network=account.network, id=account.id)


def _named_pair() -> Pair:
    return ordered(AccountRef(g.networks[0], request.args["a"]), AccountRef(g.networks[1], request.args["b"]))


def _named_account() -> AccountRef:
    return AccountRef(request.args["network"], request.args["id"])


def _reason() -> str | None:
    return checked_reason(request.form.get("reason"))


def _part() -> slice:
    """The rows of a long list that the address asks for."""
    start = min(max(request.args.get("start", 0, type=int), 0), 10**9)
    return slice(start, start + PAGE_ROWS)


def _go_on() -> Response:
    return redirect(url_for(".upcoming"), 303)


def _pair_page(pair: Pair | None, asked: bool) -> str:
    session = _session()
    check = session.spot_check(g.networks) if g.mode == "spot-check" else None
    if pair is None:
        return _page("finished.html", check=check)
    why, rejections = session.verbs.explain(pair, session.waiting)
    return _page(
        "pair.html",
        why=why,
        rejections=rejections,
        drawing=neighbourhoods(why, _account_url),
        groups=grouped(why),
        asked=asked,
        answered=STORED_ANSWERS.get(why.status),
        check=check,
    )


@pages.get("/")
def upcoming() -> str:
    return _pair_page(_session().upcoming(_reviewer(), g.networks, g.mode), asked=True)


@pages.get("/pair")
def pair() -> str:
    return _pair_page(_named_pair(), asked=False)


@pages.get("/account")
def account() -> str:
    dossier = _session().verbs.dossier(_named_account(), _part(), _session().waiting)
    seen = fingerprint(member.account.ref for member in dossier.person)
    return _page("account.html", dossier=dossier, seen=seen, part=_part())


@pages.get("/search")
def search() -> str:
    """With no text it lists every account. With an account's `network` and `id`, a result is a partner for that."""
    text = request.args.get("text", "").strip()
    picking = _named_account() if "id" in request.args else None
    names = [name for name in g.directories if request.args.get("within", name) == name]
    network, colon, rest = text.partition(":")
    if colon and (network := _session().verbs.network_meant(network, names)) in names:
        names, text = [network], rest
    found = {name: g.directories[name].find(text, _part()) for name in names}
    return _page("search.html", text=text, found=found, picking=picking, part=_part(), ref=AccountRef)


@pages.get("/decisions")
def decisions() -> str:
    newest_first = list(_session().decisions().values())[::-1]
    return _page("decisions.html", decisions=newest_first[_part()], total=len(newest_first), part=_part())


@pages.post("/name")
def name() -> Response:
    typed = "".join(filter(str.isprintable, request.form["name"])).strip()
    _reviewer().name = typed[:NAME_LENGTH] or _session().login
    return _go_on()


@pages.post("/answer/<any(yes, no, skip):answer>")
def answer(answer: str) -> Response:
    _session().answer(_reviewer(), _named_pair(), cast(Answer, answer), _reason())
    return _go_on()


@pages.post("/take-back/<any(yes, no):answer>")
def take_back(answer: str) -> Response:
    _session().take_back(_reviewer(), _named_pair(), cast(Answer, answer), _reason())
    return redirect(_pair_url(*_named_pair()), 303)


@pages.post("/split")
def split() -> Response:
    """From the page of the account that `network` and `id` name, which is shown again."""
    leaving = AccountRef(request.args["leaving_network"], request.args["leaving_id"])
    _session().split_off(_reviewer(), leaving, request.args["seen"])
    return redirect(_account_url(_named_account()), 303)


@pages.post("/undo")
def undo() -> Response:
    undone = _session().undo(_reviewer())
    if undone and undone.action == "split off":
        return redirect(_account_url(undone.pair[0]), 303)
    if undone and undone.pair != _session().upcoming(_reviewer(), g.networks, g.mode):
        return redirect(_pair_url(*undone.pair), 303)
    return _go_on()


@pages.post("/link")
def link() -> Response:
    _session().link_again(g.networks)
    return _go_on()
