"""Keeping the stored identities true to the stored links."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from linkctl.api.tables import accounts_table
from linkctl.model.explanation import AccountRef
from linkctl.model.progress import SILENT, Progress
from linkctl.store.database import Store
from linkctl.store.identities import addresses_around, has_identities, read_everyone, read_linked, write_identities
from linkctl.store.runs import networks_with_duplicates


@dataclass(frozen=True, eq=False)
class People:
    accounts: pd.DataFrame  # `network` and `id`, with the stored `identity` and the `wanted` one
    changes: pd.DataFrame  # the merges and splits from the one to the other

    @property
    def is_stored(self) -> bool:
        return bool((self.accounts["identity"] == self.accounts["wanted"]).all())

    def table(self) -> pd.DataFrame:
        return accounts_table(self.accounts.assign(identity=self.accounts["wanted"]))


def find_people(store: Store, addresses: pd.DataFrame | None = None) -> People:
    """Group all accounts, or those at `addresses`, by the stored links. Writes nothing."""
    from linkctl.pipeline.decision.closure import group
    from linkctl.pipeline.decision.identities import changes_between, name_people

    accounts, links = read_everyone(store) if addresses is None else read_linked(store, addresses)
    person = group(accounts["network"].to_numpy(), links, networks_with_duplicates(store))
    accounts["wanted"] = pd.array(name_people(accounts, person), "str")
    return People(accounts, changes_between(accounts["identity"], accounts["wanted"]))


def save_people(store: Store, progress: Progress = SILENT) -> People:
    """Give every account its identity."""
    people = find_people(store)
    write_identities(store, people.accounts, people.changes, progress)
    return people


def refresh_people(store: Store, around: Iterable[AccountRef] | None = None, progress: Progress = SILENT) -> None:
    """After links have changed, anywhere or `around` some accounts, correct the identities that exist."""
    if not has_identities(store):
        return
    people = find_people(store, None if around is None else addresses_around(store, around))
    accounts = people.accounts
    has_one = accounts["identity"].notna().groupby(accounts["wanted"]).transform("any")
    write_identities(store, accounts[has_one], people.changes, progress)
