"""The page's addresses. Every step is a whole page, so the browser's Back and bookmarks work."""

from typing import Any, cast

from flask import Blueprint, Flask, abort, current_app, g, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from linkctl.model.errors import LinkctlError
from linkctl.model.explanation import AccountRef
from linkctl.web.page import percent
from linkctl.web.review.answers import Answer, Pair
from linkctl.web.review.drawing import neighbourhoods
from linkctl.web.review.guard import Guard
from linkctl.web.review.session import Session

FOUND_PER_NETWORK = 20
STORED_ANSWERS: dict[str, Answer] = {"confirmed": "yes", "rejected": "no"}

pages = Blueprint("pages", __name__)


def create_app(session: Session, guard: Guard) -> Flask:
    root = f"/{guard.token}"
    app = Flask(__name__, static_url_path=f"{root}/static")
    app.extensions["review"] = session
    app.jinja_env.filters |= {"percent": percent, "number": "{:,}".format}
    guard.protect(app)
    app.register_blueprint(pages, url_prefix=f"{root}/<any(questions, 'spot-check'):mode>")
    app.add_url_rule(f"{root}/", "start", lambda: redirect(url_for("pages.upcoming", mode="questions")))
    app.add_url_rule(f"{root}/run", "run", _run_status)
    return app


def _session() -> Session:
    return current_app.extensions["review"]


def _run_status() -> dict[str, Any]:
    """Asked for every second during a run, and answered without the lock."""
    session = _session()
    run = session.run
    return {"running": session.running, "message": run and run.message, "failed": run and run.failed}


@pages.url_value_preprocessor
def _read_mode(endpoint: str | None, values: dict[str, Any] | None) -> None:
    g.mode = (values or {}).pop("mode")


@pages.url_defaults
def _keep_mode(endpoint: str, values: dict[str, Any]) -> None:
    values.setdefault("mode", g.get("mode"))


@pages.before_request
def _take_turn() -> None:
    g.locked = _session().lock.acquire()


@pages.teardown_request
def _end_turn(error: BaseException | None) -> None:
    if g.pop("locked", False):
        _session().lock.release()


@pages.errorhandler(LinkctlError)
def _show_error(error: LinkctlError) -> Response | tuple[str, int]:
    if request.method == "GET":
        return _page("message.html", title="That did not work", text=str(error)), 409
    _session().problems.append(str(error))
    return _to_pair(_named_pair()) if "a" in request.args else redirect(url_for(".upcoming"), 303)


def _page(template: str, **values: Any) -> str:
    session = _session()
    problems, session.problems = session.problems, []
    answers = list(session.answers.values())
    return render_template(
        template, sitting=session, networks=session.verbs.networks, answers=answers, problems=problems, **values
    )


def _named_pair() -> Pair:
    return request.args["a"], request.args["b"]


def _to_pair(pair: Pair) -> Response:
    return redirect(url_for(".pair", a=pair[0], b=pair[1]), 303)


def _pair_page(pair: Pair | None, asked: bool) -> str:
    session = _session()
    check = session.spot_check() if g.mode == "spot-check" else None
    if pair is None:
        return _page("finished.html", check=check)
    why = session.verbs.explain(pair)
    drawing = neighbourhoods(why, lambda account: url_for(".account", network=account.network, id=account.id))
    answered = session.standing(pair, STORED_ANSWERS.get(why.status))
    return _page("pair.html", why=why, drawing=drawing, asked=asked, answered=answered, check=check)


@pages.get("/")
def upcoming() -> str:
    return _pair_page(_session().upcoming(g.mode), asked=True)


@pages.get("/pair")
def pair() -> str:
    return _pair_page(_named_pair(), asked=False)


@pages.get("/account")
def account() -> Response | str:
    wanted = AccountRef(request.args["network"], request.args["id"])
    if wanted.network not in _session().verbs.networks:
        abort(404)
    if best := _session().verbs.best_pair(wanted):
        return _to_pair(best)
    return _page("message.html", title=f"{wanted} has no candidate", text="No matched account nearby points to one.")


@pages.get("/search")
def search() -> str:
    text = request.args.get("text", "").strip()
    found = _session().verbs.search(text, FOUND_PER_NETWORK) if text else {}
    return _page("search.html", text=text, found=found, limit=FOUND_PER_NETWORK)


@pages.post("/answer/<any(yes, no, skip):answer>")
def answer(answer: str) -> Response:
    _session().answer(_named_pair(), cast(Answer, answer))
    return redirect(url_for(".upcoming"), 303)


@pages.post("/take-back/<any(yes, no):answer>")
def take_back(answer: str) -> Response:
    _session().take_back(_named_pair(), cast(Answer, answer))
    return _to_pair(_named_pair())


@pages.post("/undo")
def undo() -> Response:
    undone = _session().undo()
    if undone and undone != _session().upcoming(g.mode):
        return _to_pair(undone)
    return redirect(url_for(".upcoming"), 303)


@pages.post("/link")
def link() -> Response:
    _session().link_again()
    return redirect(url_for(".upcoming"), 303)
