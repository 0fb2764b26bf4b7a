"""What the workspace holds."""

from collections import Counter
from dataclasses import dataclass, field

from linkctl.api.workspace import Workspace
from linkctl.model.progress import SILENT, Progress
from linkctl.store.background import in_background
from linkctl.store.browser import browser_url
from linkctl.store.database import address
from linkctl.store.erased import all_blocklists
from linkctl.store.gds import has_gds
from linkctl.store.identities import count_people
from linkctl.store.known_pairs import known_pairs
from linkctl.store.registry import NetworkInfo, census, list_networks, unfinished
from linkctl.store.runs import RunInfo, command_for, is_stale, list_runs


@dataclass(frozen=True)
class KnownPairs:
    networks: tuple[str, str]
    seeds: int
    confirmed: int
    rejected: int


@dataclass(frozen=True)
class RunStatus(RunInfo):
    stale: bool = False  # the networks, seeds or decisions have changed since


@dataclass(frozen=True)
class Status:
    running: bool
    home: str | None  # of the managed database; None for any other server
    uri: str | None = None
    browser_url: str | None = None
    gds: bool | None = None
    networks: list[NetworkInfo] = field(default_factory=list)
    known: list[KnownPairs] = field(default_factory=list)
    runs: list[RunStatus] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what is unfinished or stale, each with its remedy
    people: int = 0  # stored identities
    linked: int = 0  # those of them with several accounts


def status(*, start: bool = False, workspace: Workspace | None = None, progress: Progress = SILENT) -> Status:
    """Describe the database, its networks and its results. A stopped managed one stays stopped, unless `start`."""
    workspace = workspace or Workspace()
    home = None if workspace.connection else str(workspace.home)
    if home and not start and not workspace.server.running():
        return Status(running=False, home=home)
    with workspace.store(progress) as store:
        people = in_background(count_people, store)
        networks, known = list_networks(store), known_pairs(store)
        changed = {name for name, info in networks.items() if info.attached and census(store, info) != info.census}
        runs = [
            RunStatus(**vars(run), stale=is_stale(run, networks, known) or bool(changed & {*run.networks}))
            for run in list_runs(store)
        ]
        counts = Counter((a, b, origin) for a, _, b, _, origin in known)
        pairs = [
            KnownPairs((a, b), *(counts[a, b, origin] for origin in ("seed", "review", "rejected")))
            for a, b in sorted({each[:2] for each in counts})
        ]
        problems = [unfinished(info) for info in networks.values() if info.state != "ready"]
        problems += [
            f"An erasure from {each.network!r} has not finished. Run the same `linkctl erase` again."
            for each in all_blocklists(store)
            if each.unfinished
        ]
        problems += [_problem(run, len(networks)) for run in runs if run.stale or run.status != "finished"]
        server = address(store.connection), browser_url(store), has_gds(store)
        return Status(True, home, *server, list(networks.values()), pairs, runs, problems, *people.result())


def _problem(run: RunStatus, networks: int) -> str:
    fault = "is stale: the data has changed since" if run.status == "finished" else "has not finished"
    a, b = run.networks
    where = f"inside {a}" if a == b else f"on {a} and {b}"
    return f"The {run.method} run {where} {fault}. Run `{command_for(run, networks)}` again."
