"""Where a network's accounts, edges and things are in the graph, as the Cypher that fills a statement's gaps.

Every statement is written once, for a `Layout`. A method takes the statement's variables and parameters by name.

Between two transactions a node can be deleted, and its element id given to another. So an element id is only a quick
way to a node: it travels with the account's id, and `at` passes over a node that has another. Such checks stand in a
CASE, which the planner cannot turn into a scan of a label that its statistics call empty.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from linkctl.cypher import literal, quoted
from linkctl.model.attachment import Attachment

MARK = "linkctl"  # on each of our relationships that touches the user's own node: the networks of its two ends
OUR_LABELS = ("LinkctlIdentity", "LinkctlThing")


@dataclass(frozen=True)
class Layout:
    """A network that linkctl has loaded."""

    network: str
    label: str
    caption: str | None = None  # the property that holds what a person would call an account
    given_name: str | None = None  # and the one that goes before it, if that is a surname

    def id(self, node: str) -> str:
        """As text; null for a node that is no account of this network."""
        is_account = f"{node}:Account&{quoted(self.label)} AND {node}.network = {literal(self.network)}"
        return f"CASE WHEN {is_account} AND {node}.id IS :: STRING THEN {node}.id END"

    def has(self, node: str) -> str:
        return f"{self.id(node)} IS NOT NULL"

    def name(self, node: str) -> str:
        parts = [self.text(f"{node}.{quoted(key)}") for key in (self.given_name, self.caption) if key]
        if len(parts) < 2:
            return parts[0] if parts else "null"
        return f"trim(coalesce({parts[0]}, '') + ' ' + coalesce({parts[1]}, ''))"

    def ref(self, node: str) -> str:
        return f"{{network: {literal(self.network)}, id: {self.id(node)}, name: {self.name(node)}}}"

    def text(self, value: str) -> str:
        return f"toStringOrNull({value})"

    def at(self, node: str, element_id: str, account_id: str) -> str:
        return f"MATCH ({node}) WHERE elementId({node}) = {element_id} AND {self.id(node)} = {account_id}"

    def find(self, node: str, keys: str) -> str:
        """The accounts whose ids the parameter holds, in the form of `keys`."""
        pattern = f"{node}:{quoted(self.label)}"
        return (
            f"MATCH ({pattern}) USING INDEX SEEK {pattern}(network, id) "
            f"WHERE {node}.network = {literal(self.network)} AND {node}.id IN {keys} AND {self.has(node)}"
        )

    def keys(self, ids: Iterable[str]) -> list[str | int]:
        return list(ids)

    def nodes(self) -> str:
        return quoted(self.label)

    def edges(self) -> str:
        return "FOLLOWS"

    def edge_type(self, edge: str) -> str:
        return f"toStringOrNull({edge}.type)"

    def uses(self, use: str = "") -> str:
        """The relationship from an account to a thing."""
        return f"-[{use}:USED]->"

    def thing(self, use: str, thing: str) -> str:
        """Its kind and value; null where the relationship is no use of a thing."""
        is_use = f"{thing}:LinkctlThing AND {use}.count IS :: INTEGER NOT NULL"
        return f"CASE WHEN {is_use} THEN [{thing}.kind, {thing}.value] END"

    def count(self, use: str) -> str:
        return f"{use}.count"

    def details(self, use: str, _thing: str) -> str:
        """Three lists that run side by side, each of which may be null: times, latitudes and longitudes."""
        return f"[{use}.times, {use}.lats, {use}.lons]"


@dataclass(frozen=True, kw_only=True)
class AttachedLayout(Layout):
    """The user's own nodes. One that also has another network's label belongs to neither."""

    attached: Attachment
    whole_ids: bool = False
    other_labels: tuple[str, ...] = ()
    thing_labels: Mapping[str, list[str]] = field(default_factory=dict)  # each one's kind, and its property for a value
    use_properties: Mapping[str, str] = field(default_factory=dict)  # those that hold a use's `time`, `lat` and `lon`

    def id(self, node: str) -> str:
        others = "|".join(map(quoted, (*self.other_labels, *OUR_LABELS)))
        return f"CASE WHEN {node}:{quoted(self.label)}&!({others}) THEN {self.own_id(node)} END"

    def own_id(self, node: str) -> str:
        """Text or a whole number, which some drivers store as a float."""
        value = self.stored_id(node)
        whole = f"toIntegerOrNull({value})"
        return (
            f"CASE WHEN {value} IS :: STRING THEN nullIf({value}, '') WHEN {value} = {whole} THEN toString({whole}) END"
        )

    def stored_id(self, node: str) -> str:
        return f"{node}.{quoted(self.attached.id)}"

    def text(self, value: str) -> str:
        """As a table of the same values would have it. NaN is not equal to itself."""
        items = f"reduce(text = '', item IN {value} | text + '; ' + coalesce(toStringOrNull(item), ''))"
        return (
            f"CASE WHEN {value} IS :: STRING THEN trim({value}) "
            f"WHEN {value} IS :: LIST<ANY> THEN substring({items}, 2) "
            f"WHEN {value} IS :: POINT THEN toString({value}.y) + ', ' + toString({value}.x) "
            f"WHEN {value} = toIntegerOrNull({value}) THEN toString(toIntegerOrNull({value})) "
            f"WHEN {value} = {value} THEN split(toStringOrNull({value}), '[')[0] END"
        )

    def find(self, node: str, keys: str) -> str:
        """Without an index this reads the label once, however many ids there are."""
        seek = f"MATCH ({node}:{quoted(self.label)}) WHERE {self.stored_id(node)} IN {keys}"
        return f"CALL () {{ {seek} AND {self.has(node)} RETURN {node} }}"

    def keys(self, ids: Iterable[str]) -> list[str | int]:
        texts = list(ids)
        numbers = (int(text) for text in texts if re.fullmatch("0|-?[1-9][0-9]{0,18}", text))
        return [*texts, *(number for number in numbers if -(2**63) <= number < 2**63)]

    def edges(self) -> str:
        return _any_of(self.attached.edges)

    def edge_type(self, edge: str) -> str:
        return f"type({edge})" if len(self.attached.edges) > 1 else super().edge_type(edge)

    def uses(self, use: str = "") -> str:
        """In either direction, since a device may as well be OWNED_BY an account."""
        return f"-[{use}:{_any_of(self.attached.things)}]-"

    def thing(self, use: str, thing: str) -> str:
        def value(key: str) -> str:
            stored = self.text(f"{thing}.{quoted(key)}") if key else "null"
            return f"coalesce(nullIf({stored}, ''), elementId({thing}))"

        cases = [
            f"WHEN {thing}:{quoted(label)} THEN [{literal(kind)}, {value(key)}]"
            for label, (kind, key) in self.thing_labels.items()
        ]
        return f"CASE {' '.join(cases)} END" if cases else "null"

    def count(self, use: str) -> str:
        return "1"

    def details(self, use: str, thing: str) -> str:
        """A place may be the thing's own."""

        def stored(title: str, coordinate: str = "") -> str:
            if title not in self.use_properties:
                return "null"
            key = quoted(self.use_properties[title])
            if not coordinate:
                return f"[{self.text(f'{use}.{key}')}]"
            value = f"coalesce({use}.{key}, {thing}.{key})"
            return f"[CASE WHEN {value} IS :: POINT THEN {value}.{coordinate} ELSE toFloatOrNull({value}) END]"

        return f"[{stored('time')}, {stored('lat', 'y')}, {stored('lon', 'x')}]"


class Layouts:
    """Several networks, for a statement that meets a node of any of them."""

    def __init__(self, layouts: Iterable[Layout]) -> None:
        self.layouts = list({each.network: each for each in layouts}.values())
        self.attached = [each for each in self.layouts if isinstance(each, AttachedLayout)]

    def id(self, node: str) -> str:
        return f"coalesce({', '.join([*(each.id(node) for each in self.layouts), 'null'])})"

    def has(self, node: str) -> str:
        return f"{self.id(node)} IS NOT NULL"

    def network(self, node: str) -> str:
        return _case((each.has(node), literal(each.network)) for each in self.layouts)

    def ref(self, node: str) -> str:
        return _case((each.has(node), each.ref(node)) for each in self.layouts)

    def at(self, node: str, element_id: str, network: str, account_id: str) -> str:
        own = _case((f"{network} = {literal(each.network)}", each.id(node)) for each in self.layouts)
        return f"MATCH ({node}) WHERE elementId({node}) = {element_id} AND {own} = {account_id}"

    def wrote(self, link: str) -> str:
        """Whether a relationship between two accounts can be ours. Between the user's own nodes it may be theirs."""
        if not self.attached:
            return "true"
        loaded = "|".join(each.nodes() for each in self.layouts if each not in self.attached)
        both_loaded = f"startNode({link}):{loaded} AND endNode({link}):{loaded}" if loaded else "false"
        return f"CASE WHEN {link}.{MARK} IS NULL THEN {both_loaded} ELSE true END"

    def thing_types(self) -> str:
        return _any_of(["USED", *(kind for each in self.attached for kind in each.attached.things)])


def mark(a: Layout, b: Layout) -> list[str] | None:
    """The value of MARK for a relationship from an account of `a` to one of `b`."""
    return [a.network, b.network] if Layouts([a, b]).attached else None


def _any_of(types: Iterable[str]) -> str:
    """A pattern needs some type, so one that nobody uses stands for none."""
    return "|".join(map(quoted, dict.fromkeys(types))) or "LINKCTL_NONE"


def _case(cases: Iterable[tuple[str, str]]) -> str:
    branches = " ".join(f"WHEN {condition} THEN {value}" for condition, value in cases)
    return f"CASE {branches} END" if branches else "null"
