"""Removing a network, in batches."""

import dataclasses

from linkctl.cypher import statement
from linkctl.model.progress import SILENT, Progress
from linkctl.store.accounts import read_accounts, remove_accounts
from linkctl.store.batches import retiring
from linkctl.store.database import Store
from linkctl.store.history import drop_history
from linkctl.store.louvain import nearby_first
from linkctl.store.registry import NetworkInfo, constraint_statement, list_networks, save_network
from linkctl.store.runs import deleting, list_runs
from linkctl.store.strays import remove_strays
from linkctl.store.things import clear_uses, tidy_things


def empty_network(store: Store, info: NetworkInfo, progress: Progress = SILENT) -> int:
    """Returns how many accounts stay as bare markers, because other people's relationships touch them."""
    addresses = read_accounts(store, info).addresses()
    order = nearby_first(store, info.name, len(addresses))
    save_network(store, dataclasses.replace(info, state="dropping"))
    store.write_together([deleting([run for run in list_runs(store) if info.name in run.networks])])
    if info.attached:
        remove_strays(store, info, leaving=True, progress=progress)
        return 0
    clear_uses(store, info, addresses)
    return remove_accounts(store, info, addresses.iloc[order], progress)


def unregister(store: Store, info: NetworkInfo) -> None:
    """The last step: until then, the same command can finish an interrupted drop."""
    drop_history(store, info.name)
    tidy_things(store, leaving=info.name)
    if not info.attached:
        store.ensure(constraint_statement("registry/drop_constraint", info))
    if len(list_networks(store)) == 1:
        store.ensure(statement("known/drop_index"))
        store.write_together([retiring("LinkctlIdentityChange", ["change"], ["merge", "split"])])
    store.write_together([retiring("LinkctlNetwork", ["name"], [info.name])])
