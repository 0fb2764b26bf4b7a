"""Use the user's own nodes as a network, where they are."""

from collections.abc import Collection, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from difflib import get_close_matches

from linkctl.api.workspace import Workspace
from linkctl.model.attachment import Attachment
from linkctl.model.errors import InputError
from linkctl.model.progress import SILENT, Progress
from linkctl.model.titles import fold
from linkctl.store.database import Store
from linkctl.store.demo import remove_demo
from linkctl.store.networks import read_attached
from linkctl.store.registry import NetworkInfo, among, check_name, list_networks, stored_name, unfinished
from linkctl.store.suggesting import OUR_TYPES, Suggestion, label_sizes, relationship_types, suggestions
from linkctl.store.surveying import property_names

NAMES_LISTED = 20


@dataclass(frozen=True)
class Attached:
    network: NetworkInfo
    unused: list[str]  # the label's other properties


def attach(
    name: str,
    *,
    label: str,
    id: str,
    edges: str | Iterable[str] = (),
    things: str | Iterable[str] = (),
    properties: str | Iterable[str] | None = None,
    undirected: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Attached:
    """Register the nodes with `label` as a network. Nothing is copied, and each run reads them as they are then.

    `id` is the property that tells them apart. `edges` are the types of their relationships with each other, and
    `things` of those with devices, places, groups or items. `properties` picks the profile columns; by default they are
    all but secrets and embeddings. Attaching a name again changes these three, and keeps its links and decisions.
    """
    check_name(name)
    picked = None if properties is None else _names(properties)
    wanted = Attachment(label, id, _names(edges), _names(things), picked)
    with _own_store(workspace, progress, write=True) as store:
        networks = list_networks(store)
        name = stored_name(name, networks)
        info = networks.get(name)
        _check_free(name, wanted, networks)
        found = property_names(store, label) if label else []
        if not info or info.attached != wanted:  # what was right once may be without nodes tonight
            _check_present(store, wanted, found)
        remove_demo(store, progress)
        new = replace(info or NetworkInfo(name, label, "ready"), attached=wanted, undirected=undirected)
        new = read_attached(store, among(new, list_networks(store)))[1]
    return Attached(new, [key for key in found if key not in (id, *new.columns)])


def suggest_attachments(*, workspace: Workspace | None = None, progress: Progress = SILENT) -> list[Suggestion]:
    """The labels that look like accounts and are not attached yet, each with what `attach` needs. It writes nothing."""
    with _own_store(workspace, progress) as store:
        return suggestions(store)


def _own_store(workspace: Workspace | None, progress: Progress, write: bool = False) -> AbstractContextManager[Store]:
    workspace = workspace or Workspace()
    if not workspace.is_used():
        raise InputError(
            "There is no database to look at. Name yours with NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    return workspace.store(progress, write)


def _names(given: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted({given} if isinstance(given, str) else {*given}))


def _check_free(name: str, wanted: Attachment, networks: dict[str, NetworkInfo]) -> None:
    if info := networks.get(name):
        if info.state == "dropping":
            raise InputError(unfinished(info))
        if not info.attached or (info.attached.label, info.attached.id) != (wanted.label, wanted.id):
            origin = f"attached to :{info.label} by {info.attached.id}" if info.attached else "a loaded network"
            raise InputError(f"{name} is {origin}. Choose another name, or run `linkctl drop {name}` first.")
    for other in networks.values():
        if other.name != name and other.label == wanted.label:
            raise InputError(f"The :{wanted.label} nodes are the network {other.name} already.")
    for kind in sorted({*wanted.edges, *wanted.things} & {*OUR_TYPES}):
        raise InputError(
            f"linkctl writes {kind} itself, so it cannot be evidence. To start from pairs that you know, give a query "
            "that returns their ids as the seeds."
        )


def _check_present(store: Store, wanted: Attachment, properties: list[str]) -> None:
    _check_among("No node of yours has the label", [wanted.label], label_sizes(store))
    _check_among(f"No :{wanted.label} has the property", [wanted.id, *(wanted.properties or ())], properties)
    _check_among("No relationship has the type", [*wanted.edges, *wanted.things], relationship_types(store))


def _check_among(problem: str, wanted: list[str], present: Collection[str]) -> None:
    for name in (name for name in wanted if name not in present):
        by_letters = {fold(each): each for each in present}
        close = get_close_matches(fold(name), by_letters, n=1, cutoff=0.8)
        listed = ", ".join([*present][:NAMES_LISTED]) + ", …" * (len(present) > NAMES_LISTED)
        remedy = f"Did you mean {by_letters[close[0]]!r}?" if close else f"There are: {listed or 'none'}."
        raise InputError(f"{problem} {name!r}. {remedy}")
