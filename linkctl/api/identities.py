"""Keeping the stored identities true to the stored links."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linkctl.model.explanation import AccountRef
from linkctl.model.grouping import join_people
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.identities import changes_between, name_people
from linkctl.store.database import Store
from linkctl.store.identities import (
    Change,
    Members,
    addresses_around,
    has_identities,
    read_everyone,
    read_linked,
    write_identities,
)
from linkctl.store.lookup import Lookup

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class People:
    members: Members
    wanted: list[str]  # each account's identity
    changes: list[Change]  # the merges and splits that lead there from the stored ones

    @property
    def is_stored(self) -> bool:
        return self.members.identity == self.wanted

    def table(self) -> pd.DataFrame:
        import pandas as pd

        columns = {"network": self.members.network, "id": self.members.id, "identity": self.wanted}
        return pd.DataFrame(columns, dtype="str")


def find_people(store: Store, around: Collection[AccountRef] | None = None) -> People:
    """Group all accounts, or those `around` some, by the stored links. Writes nothing."""
    members = read_everyone(store) if around is None else read_linked(store, addresses_around(store, around))
    leader = join_people(members.network, members.links, Lookup(store).has_duplicates).leader
    person = [leader.get(place, place) for place in range(len(members.id))]
    wanted = name_people(members.network, members.id, person, members.identity, members.since)
    return People(members, wanted, changes_between(members.identity, wanted))


def save_people(store: Store, progress: Progress = SILENT) -> People:
    """Give every account its identity."""
    people = find_people(store)
    write_identities(store, people.members, people.wanted, people.changes, progress)
    return people


def refresh_people(store: Store, around: Collection[AccountRef] | None = None, progress: Progress = SILENT) -> None:
    """After links have changed, anywhere or `around` some accounts, correct the identities that exist."""
    if not has_identities(store):
        return
    people = find_people(store, around)
    begun = {new for old, new in zip(people.members.identity, people.wanted, strict=True) if old}
    wanted = [new if new in begun else None for new in people.wanted]
    write_identities(store, people.members, wanted, people.changes, progress)
