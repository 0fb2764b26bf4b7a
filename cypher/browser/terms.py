"""What fills the gaps of Browser's queries. People read those, so it is as short as the attached networks allow."""

import re
from collections.abc import Callable, Sequence

from linkctl.cypher import literal, shortest
from linkctl.cypher.layouts import AttachedLayout


class Terms:
    def __init__(self, attached: Sequence[AttachedLayout] = ()) -> None:
        self.attached = attached
        self.edge_types = [*dict.fromkeys(["FOLLOWS", *(kind for each in attached for kind in each.attached.edges)])]
        self.use_types = [*dict.fromkeys(["USED", *(kind for each in attached for kind in each.attached.things)])]
        self.thing_labels = {label: named for each in attached for label, named in each.thing_labels.items()}

    def accounts(self) -> str:
        return _any_of(["Account", *(each.label for each in self.attached)])

    def edges(self) -> str:
        return _any_of(self.edge_types)

    def things(self) -> str:
        return _any_of(["LinkctlThing", *self.thing_labels])

    def uses(self, use: str = "") -> str:
        return f"-[{use}:{_any_of(self.use_types)}]-" + ">" * (not self.thing_labels)

    def used_by(self, use: str = "") -> str:
        return "<" * (not self.thing_labels) + self.uses(use).removesuffix(">")

    def network(self, node: str) -> str:
        def own(each: AttachedLayout) -> str:
            name = _escaped(literal(each.network))
            return f"coalesce({node}.network, {name})" if each.label == "Account" else name

        return self._of_account(node, "network", own)

    def id(self, node: str) -> str:
        def own(each: AttachedLayout) -> str:
            value = f"{node}.{_name(each.attached.id)}"
            return f"toStringOrNull({f'toIntegerOrNull({value})' if each.whole_ids else value})"

        return self._of_account(node, "id", own)

    def kind(self, node: str) -> str:
        kinds = {label: _escaped(literal(kind)) for label, (kind, _) in self.thing_labels.items()}
        return _by_label(node, kinds, "kind")

    def value(self, node: str) -> str:
        values = {
            label: f"toStringOrNull({node}.{_name(key)})" if key else f"elementId({node})"
            for label, (_, key) in self.thing_labels.items()
        }
        return _by_label(node, values, "value")

    def _of_account(self, node: str, loaded: str, value: Callable[[AttachedLayout], str]) -> str:
        return _by_label(node, {each.label: value(each) for each in self.attached}, loaded)


def _by_label(node: str, values: dict[str, str], loaded: str) -> str:
    """A loaded network's nodes have the property `loaded`, and may also have a label such as Account."""
    cases = [
        f"WHEN {node}:{_name(label)} THEN " + (f"coalesce({value}, {node}.{loaded})" if label == "Account" else value)
        for label, value in values.items()
    ]
    return f"CASE {' '.join(cases)} ELSE {node}.{loaded} END" if cases else f"{node}.{loaded}"


def _any_of(names: list[str]) -> str:
    return "|".join(map(_name, dict.fromkeys(names)))


def _name(name: str) -> str:
    return _escaped(shortest(name))


def _escaped(text: str) -> str:
    """These mean something in a query's link, its parameters or its lines. The server reads the escapes back."""
    return re.sub(r"[$&#()\x00-\x1f\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04X}", text)
