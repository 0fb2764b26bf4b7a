"""Which of a database's labels look like accounts, and how each could be attached."""

from collections import defaultdict
from dataclasses import dataclass

from linkctl.cypher import statement
from linkctl.model.attachment import Attachment
from linkctl.model.thing_titles import usual_kind
from linkctl.model.titles import fold
from linkctl.store.database import Store
from linkctl.store.properties import is_titled
from linkctl.store.registry import list_networks
from linkctl.store.surveying import ID_TITLES, SAMPLE, TELLING_ID, label_properties, unique_property

OUR_TYPES = ("SAME_AS", "NOT_SAME_AS", "CANDIDATE", "ACCOUNT_OF")
PEOPLE = (
    ".*(person|people|user|account|customer|member|client|contact|profile|subscriber|patient|employee|author|player"
    "|student|donor|lead|guest|buyer|seller|shopper|visitor|individual|citizen|actor|driver|rider)s?"
)
PERSONAL = "(first|last|given|family|sur|user|screen)name|e?mail(address)?|dob|(dateof)?birth(day|date|year)?"


@dataclass(frozen=True)
class Suggestion:
    label: str
    nodes: int
    attachment: Attachment | None  # None where no property tells its nodes apart


def label_sizes(store: Store) -> dict[str, int]:
    """Those of the user's own labels that have nodes."""
    labels = [
        row["label"] for row in store.read(statement("attached/labels")) if not row["label"].startswith("Linkctl")
    ]
    sizes = {label: store.read(statement("attached/label_size", Label=label))[0]["nodes"] for label in labels}
    for info in list_networks(store).values():
        if not info.attached and sizes.pop(info.label, 0):
            sizes["Account"] = sizes.get("Account", 0) - info.accounts
    for label in "Identity", "Thing":
        if label in sizes:
            sizes[label] -= store.read(statement("attached/label_size", Label=f"Linkctl{label}"))[0]["nodes"]
    return {label: size for label, size in sizes.items() if size > 0}


def relationship_types(store: Store) -> list[str]:
    return [row["type"] for row in store.read(statement("attached/types")) if row["type"] not in OUR_TYPES]


def suggestions(store: Store) -> list[Suggestion]:
    """For the labels that are not attached yet, the largest first. Those of people, if any look like that."""
    sizes, taken = label_sizes(store), {info.label for info in list_networks(store).values()}
    properties = {label: label_properties(store, label) for label in sizes}

    def is_of_people(label: str) -> bool:
        is_personal = any(is_titled(row["key"], PERSONAL) for row in properties[label])
        return label in taken or is_titled(label, PEOPLE) or (is_personal and not usual_kind(fold(label)))

    people = [*filter(is_of_people, sizes)] or [label for label in sizes if not usual_kind(fold(label))]
    found = []
    for label in sorted({*people} - taken, key=lambda label: (-sizes[label], label)):
        key = unique_property(store, label, properties[label], (*ID_TITLES, TELLING_ID, ".*"))
        types = defaultdict(set)
        for row in store.read(statement("attached/relationships", Label=label), limit=SAMPLE):
            if label in row["labels"]:
                types["edges"].add(row["type"])
            elif row["shared"] and not {*row["labels"]} & {*people}:  # what nobody shares is no evidence
                types["things"].add(row["type"])
        edges, things = (tuple(sorted(types[role] - {*OUR_TYPES})) for role in ("edges", "things"))
        found.append(Suggestion(label, sizes[label], Attachment(label, key, edges, things) if key else None))
    return found
