"""Identity ids that last. An id is derived from one account, its founder, and stays with that account."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence


def founded_by(network: str, account: str) -> str:
    """The letter keeps a spreadsheet from taking the id for a number."""
    return "p" + hashlib.blake2b(f"{network}:{account}".encode(), digest_size=8).hexdigest()


def name_people(
    network: Sequence[str],
    ids: Sequence[str],
    person: Sequence[int],
    identity: Sequence[str | None] = (),
    since: Mapping[str, str] | None = None,
) -> list[str]:
    """Each account's identity id. They come in order, with the `identity` that each has had, and `since` when."""
    own = list(map(founded_by, network, ids, strict=True))
    names = dict(zip(reversed(person), reversed(own), strict=True))  # that of each person's first account
    if since:
        # Most people have only the id that they would be given now, which leaves nothing to decide.
        unsettled = {each for each, held in zip(person, identity, strict=True) if held != names[each]}
        claims = Counter((each, held) for each, held in zip(person, identity, strict=True) if each in unsettled)
        claimed = {name for _, name in claims}
        founder = {name: each for name, each in zip(own, person, strict=True) if name in claimed}
        heir: dict[str, int] = {}
        # If its founder is gone, an id stays with most of its accounts.
        for (claimant, name), _ in claims.most_common():
            if name is not None and founder.get(name, claimant) == claimant:
                heir.setdefault(name, claimant)
        # In a merge the older id lasts, then that of more accounts, then that of the first.
        for name in reversed(sorted(heir, key=since.__getitem__)):  # noqa: C413, as ties must be reversed too
            names[heir[name]] = name
    return [names[each] for each in person]


def changes_between(old: Sequence[str | None], new: Sequence[str]) -> list[tuple[str, str, str]]:
    """The change, old id and new id for each identity that accounts have left: a split if it lives on, else a merge."""
    moved = sorted({(left, joined) for left, joined in zip(old, new, strict=True) if left and left != joined})
    living = {left for left, _ in moved}.intersection(new)
    return [("split" if left in living else "merge", left, joined) for left, joined in moved]
