"""The loaded and attached networks, and the state of each. linkctl touches no node outside them."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Literal

from linkctl.cypher import statement
from linkctl.cypher.layouts import AttachedLayout, Layout, Layouts
from linkctl.model.attachment import Attachment
from linkctl.model.errors import InputError
from linkctl.store.database import Store
from linkctl.store.properties import given_name_title, name_title, property_for

EXPORT_COLUMNS = ("probability", "origin", "score", "identity", "rank", "round", "method", "ambiguous")
MAX_NAME_LENGTH = 100
_JSON_FIELDS = ("sources", "attached", "thing_labels", "use_properties")
_ATTACHED_FIELDS = ("attached", "whole_ids", "thing_labels", "use_properties", "census")


@dataclass(frozen=True)
class NetworkInfo:
    name: str
    label: str
    state: Literal["ready", "loading", "dropping"] = "loading"
    fingerprint: str = ""  # of the contents; empty until a load has finished
    pending: str = ""  # the fingerprint that an unfinished load was heading for
    accounts: int = 0
    edges: int = 0
    things: int = 0  # the distinct ones that its accounts used
    uses: int = 0
    kinds: list[str] = field(default_factory=list)  # the most used ones
    uses_per_relationship: int = 1  # only one account in a thousand has more, on average
    dated_or_placed: bool = False
    undirected: bool = False
    weighted: bool = False
    typed: bool = False
    columns: list[str] = field(default_factory=list)  # the profile columns' titles
    profile_length: int = 0  # in characters; only one profile in a thousand is longer
    sources: dict[str, str] = field(default_factory=dict)  # path -> hash of its contents
    # The rest is for a network in the user's own graph, and is as the last run found it.
    attached: Attachment | None = None
    whole_ids: bool = False  # all its ids are whole numbers
    thing_labels: dict[str, list[str]] = field(default_factory=dict)  # these two are as in `AttachedLayout`
    use_properties: dict[str, str] = field(default_factory=dict)
    census: list[int] = field(default_factory=list)  # the server's counts of its nodes and their relationships
    other_labels: tuple[str, ...] = field(default=(), compare=False)  # the other networks'; not stored

    @property
    def layout(self) -> Layout:
        titles = name_title(self.columns), given_name_title(self.columns)
        caption, given_name = (None if title is None else self.properties([title])[0] for title in titles)
        if not self.attached:
            return Layout(self.name, self.label, caption, given_name)
        return AttachedLayout(
            self.name,
            self.label,
            caption,
            given_name,
            attached=self.attached,
            whole_ids=self.whole_ids,
            other_labels=self.other_labels,
            thing_labels=self.thing_labels,
            use_properties=self.use_properties,
        )

    def properties(self, titles: Iterable[str]) -> list[str]:
        """Those that hold these profile columns."""
        return [title if self.attached else property_for(title) for title in titles]


def list_networks(store: Store) -> dict[str, NetworkInfo]:
    """By name, in the order in which they were first loaded."""
    networks, keys = {}, [each.name for each in fields(NetworkInfo)]
    for row in store.read(statement("registry/list"), keys=keys):
        stored = {key: value for key, value in zip(keys, row["values"], strict=True) if value is not None}
        stored |= {key: json.loads(stored[key]) for key in _JSON_FIELDS if key in stored}
        if given := stored.get("attached"):
            lists = {key: tuple(value) for key, value in given.items() if isinstance(value, list)}
            stored["attached"] = Attachment(**given | lists)
        networks[stored["name"]] = NetworkInfo(**stored)
    return {name: among(info, networks) for name, info in networks.items()}


def among(info: NetworkInfo, networks: dict[str, NetworkInfo]) -> NetworkInfo:
    """With its `other_labels`."""
    others = tuple(other.label for name, other in networks.items() if name != info.name)
    return replace(info, other_labels=others) if info.attached else info


def folded(name: str) -> str:
    """A name without its case and punctuation, which tell no two networks apart."""
    return label_for(name).casefold()


def is_same_name(one: str, other: str) -> bool:
    """Some systems write an accented letter in a file's name as two characters."""
    composed = {folded(unicodedata.normalize("NFC", name)) for name in (one, other)}
    return len(composed) == 1 or folded(one) == folded(other)


def stored_name(name: str, names: Collection[str]) -> str:
    """The one of `names` that a user means by `name`, or `name` itself if there is none."""
    return name if name in names else next((each for each in names if is_same_name(each, name)), name)


def network_named(name: str, networks: dict[str, NetworkInfo]) -> NetworkInfo:
    """Go on with the `name` of what this returns, which may be spelt differently."""
    if info := networks.get(stored_name(name, networks)):
        return info
    raise InputError(no_such_network(name, networks))


def no_such_network(name: str, names: Collection[str]) -> str:
    loaded = f"Loaded: {', '.join(names)}." if names else "Load one with `linkctl ingest`, or `linkctl attach` one."
    return f"There is no network named {name!r}. {loaded}"


def find_network(store: Store, name: str) -> NetworkInfo:
    return network_named(name, list_networks(store))


def whole_network(store: Store, name: str) -> NetworkInfo:
    """Like `find_network`, but refuses one that a command left half written."""
    info = find_network(store, name)
    if info.state != "ready":
        raise InputError(unfinished(info))
    return info


def unfinished(info: NetworkInfo) -> str:
    if info.state == "dropping":
        return f"Dropping {info.name!r} has not finished. If it was interrupted, run `linkctl drop {info.name}` again."
    return f"Loading {info.name!r} has not finished. If it was interrupted, run the same `linkctl ingest` again."


def census(store: Store, info: NetworkInfo) -> list[int]:
    """Counts that tell whether an attached network has changed."""
    return list(store.read(statement("attached/census", network=info.layout))[0].values())


def all_layouts(store: Store) -> Layouts:
    return Layouts(info.layout for info in list_networks(store).values())


def pair_statement(name: str, a: NetworkInfo, b: NetworkInfo, **gaps: object) -> str:
    """A statement about relationships from the accounts of one network to those of another, or of itself."""
    return statement(name, a=a.layout, b=b.layout, any=Layouts([a.layout, b.layout]), **gaps)


def save_network(store: Store, info: NetworkInfo) -> None:
    properties = asdict(info)
    properties |= {key: json.dumps(properties[key]) for key in _JSON_FIELDS}
    properties |= dict.fromkeys(["other_labels", *(() if info.attached else _ATTACHED_FIELDS)])
    store.write(statement("registry/save"), name=info.name, properties=properties)


@contextmanager
def loading(store: Store, names: Iterable[str]) -> Iterator[None]:
    """Mark networks as unfinished until all of one ingest's writes, its seeds included, are done."""
    names = list(names)
    store.write(statement("registry/set_state"), names=names, state="loading")
    yield
    store.write(statement("registry/set_state"), names=names, state="ready")


def constraint_statement(name: str, info: NetworkInfo) -> str:
    return statement(name, Network=info.label, Constraint=f"linkctl_account_{info.label}")


def label_for(name: str) -> str:
    """twitter -> Twitter, and my-net -> MyNet."""
    capitalised = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", name))
    return "".join(filter(str.isalnum, capitalised))  # some letters gain a combining mark as capitals


def check_name(name: str) -> None:
    """Refuse a name that no database could take."""
    label = folded(name)
    if not label or not name.isprintable() or name != name.strip() or set(name) & set(",:="):
        raise _refusal(name, "a name needs a letter or digit, and cannot hold , : = or control characters")
    if len(name) > MAX_NAME_LENGTH:
        raise _refusal(name, f"it is longer than {MAX_NAME_LENGTH} characters")
    if label in ("account", "identity") or label.startswith("linkctl"):
        raise _refusal(name, f"linkctl uses the label :{label_for(name)} itself")
    if name.casefold() in EXPORT_COLUMNS:
        raise _refusal(name, "exports have a column of that name")


def check_names(store: Store, names: Iterable[str]) -> None:
    """Refuse names that clash with ours, with each other, with a loaded network or with other people's data."""
    registered = list_networks(store)
    taken = list(registered)
    for name in names:
        if name in registered:
            if registered[name].state == "dropping":
                raise InputError(unfinished(registered[name]))
            if registered[name].attached:
                raise InputError(
                    f"{name} is attached to your own :{registered[name].label} nodes, which linkctl never changes. "
                    "Add the data to your graph, or load it under another name with NAME=FILE."
                )
            continue
        check_name(name)
        label = label_for(name)
        if (other := stored_name(name, taken)) != name:
            raise _refusal(name, f"it differs from {other!r} only in case or punctuation")
        taken.append(name)
        is_attached = any(info.label == label for info in registered.values())
        if is_attached or store.read(statement("registry/label_in_use", Network=label))[0]["used"]:
            raise _refusal(name, f"other data in this database has the label :{label} (`linkctl attach` can use it)")


def _refusal(name: str, reason: str) -> InputError:
    return InputError(f"Cannot name a network {name!r}: {reason}. Choose another name with NAME=FILE.")
