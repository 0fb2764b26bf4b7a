"""Which inferred links go and come with a decision, so that the links never say other than the identities."""

from collections.abc import Sequence
from dataclasses import dataclass

from linkctl.api.linked_accounts import LinkedAccounts
from linkctl.model.explanation import Link
from linkctl.model.grouping import Groups


@dataclass(frozen=True)
class Regrouping:
    displaced: list[Link]  # they wait for an undo
    needless: list[Link]  # stand-ins that an undo has made so
    added: list[Link]


def regroup(
    linked: LinkedAccounts,
    known: Sequence[Link],
    undone: Sequence[Link] = (),
    waiting: Sequence[Link] = (),
    spare: Sequence[Link] = (),
) -> Regrouping:
    """What follows when the `known` links or rejections come, and the `undone` ones go.

    The `waiting` links come back if they fit. A person's accounts are not all linked to each other, so losing one
    account can leave the rest in pieces: of the `spare` links, those come that hold them together.
    """
    changed = {link.pair for link in (*known, *undone)}
    stored = linked.each_once()
    staying = [link for link in stored if link.pair not in changed]
    stand_ins = [link for link in staying if link.stand_in and undone]
    firm = [*known, *(link for link in staying if not (link.stand_in and undone))]
    taken = {link.pair for link in (*known, *staying)}
    waiting, spare = ([link for link in links if link.pair not in taken] for links in (waiting, spare))
    person = linked.people([*firm, *waiting], [*stand_ins, *spare])

    def fits(link: Link) -> bool:
        return person[link.a] == person[link.b]

    joined = Groups(link.pair for link in [*firm, *waiting] if fits(link))
    surest_first = sorted([*stand_ins, *spare], key=lambda link: (-(link.probability or 0), link.pair))
    needed = [link for link in surest_first if fits(link) and joined.merge(link.a, link.b)]
    inferred = [link for link in stored if link.origin == "inferred" and link not in stand_ins]
    return Regrouping(
        displaced=[link for link in inferred if link.pair in changed or not fits(link)],
        needless=[link for link in stand_ins if link not in needed],
        added=[*filter(fits, waiting), *(link for link in needed if link not in stand_ins)],
    )
