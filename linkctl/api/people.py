"""One merged record for each person, from stored networks or from those in memory."""

from collections.abc import Sequence

import pandas as pd

from linkctl.api.uiutdc import options_of
from linkctl.model.errors import InputError
from linkctl.model.network import Network
from linkctl.model.options import ProfileOptions
from linkctl.store.accounts import read_accounts
from linkctl.store.database import Store
from linkctl.store.registry import list_networks, no_such_network, stored_name
from linkctl.store.runs import list_runs

NO_EDGES = pd.DataFrame({"source": [], "target": []}, dtype="int64")


def people_table(
    networks: Sequence[Network],
    accounts: pd.DataFrame,
    options: ProfileOptions,
    prefer: str | Sequence[str] = (),
    newest: str | Sequence[str] = (),
    details: bool = False,
) -> pd.DataFrame:
    """`accounts` has the `identity` of every account of the networks, in their order."""
    from linkctl.pipeline.decision.merged_records import merged_records

    names = [network.name for network in networks]
    preferred = [stored_name(name, names) for name in _several(prefer)]
    for name in preferred:
        if name not in names:
            raise InputError(no_such_network(name, names))
    return merged_records(networks, accounts["identity"].to_numpy(), options, preferred, _several(newest), details)


def stored_profiles(store: Store, accounts: pd.DataFrame) -> list[Network]:
    """These accounts' networks, without their edges. One that was deleted a moment ago has a blank profile."""
    networks = []
    for name, info in sorted(list_networks(store).items()):
        stored = read_accounts(store, info, info.columns)
        ids = pd.Index(accounts.loc[accounts["network"] == name, "id"], dtype="str")
        profiles = stored.profiles.reindex(stored.ids.get_indexer(ids), fill_value="").reset_index(drop=True)
        networks.append(Network.from_positions(name, ids, NO_EDGES, profiles, info.undirected))
    return networks


def last_profile_options(store: Store) -> ProfileOptions:
    """So that the columns are paired as they were for linking."""
    runs = [run for run in list_runs(store) if run.links is not None and "profiles" in run.options]
    return options_of(max(runs, key=lambda run: run.at)).profiles if runs else ProfileOptions()


def _several(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given
