"""Reading a stored network."""

import dataclasses

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linkctl.cypher import statement
from linkctl.model.network import USE_KEY, Network
from linkctl.store.accounts import TEXT, Accounts, read_accounts
from linkctl.store.batches import BATCH_ROWS
from linkctl.store.database import Row, Store
from linkctl.store.digests import digest
from linkctl.store.registry import NetworkInfo, find_network, list_networks, save_network
from linkctl.store.strays import remove_strays
from linkctl.store.surveying import check_nodes, surveyed
from linkctl.store.things import read_uses

ACCOUNTS_PER_READ = 500  # the server holds their edges at once
KINDS_LISTED = 100
_EDGE_COLUMNS = dict.fromkeys(["node", "id", "target", "type"], TEXT)
_EDGE_COLUMNS |= {"source": pa.int64(), "weight": pa.float64()}


def read_network(store: Store, name: str) -> Network:
    """What is stored under this name, whole or not."""
    info = find_network(store, name)
    return read_attached(store, info)[0] if info.attached else _read(store, info)[0]


def read_attached(store: Store, info: NetworkInfo) -> tuple[Network, NetworkInfo]:
    """The user's graph as it is now. A writer registers that, and clears away what it wrote on nodes that have left."""
    registered, info = list_networks(store).get(info.name), surveyed(store, info)
    network, accounts = _read(store, info)
    check_nodes(store, info, accounts, is_new=not registered)
    info = described(network, info)
    if store.lease:
        if info != registered:
            save_network(store, info)
        remove_strays(store, info, accounts.left_out["node"].tolist())
    return network, info


def described(network: Network, info: NetworkInfo) -> NetworkInfo:
    """`info`, for these contents."""
    return dataclasses.replace(
        info,
        fingerprint=fingerprint(network),
        accounts=network.size,
        edges=len(network.source),
        things=network.distinct_things(),
        uses=network.uses,
        kinds=network.kinds()[:KINDS_LISTED],
        uses_per_relationship=_uses_per_relationship(network.things),
        dated_or_placed=network.things is not None and len(network.things.columns) > len(USE_KEY),
        undirected=network.undirected,
        weighted=network.weight is not None,
        typed=network.type is not None,
        columns=list(network.profiles),
        profile_length=_profile_length(network.profiles),
    )


def _profile_length(profiles: pd.DataFrame) -> int:
    return 0 if profiles.empty else int(np.quantile(sum(profiles[title].str.len() for title in profiles), 0.999))


def _uses_per_relationship(uses: pd.DataFrame | None) -> int:
    if uses is None:
        return 1
    by_account = uses.groupby("account")["thing"]
    return int(np.ceil(np.quantile(by_account.size() / by_account.nunique(), 0.999)))


def _read(store: Store, info: NetworkInfo) -> tuple[Network, Accounts]:
    accounts = read_accounts(store, info, info.columns)
    edges = read_edges(store, info, accounts)
    network = Network.from_positions(info.name, accounts.ids, edges, accounts.profiles, info.undirected)
    uses = read_uses(store, info, accounts.addresses())
    return dataclasses.replace(network, things=uses) if len(uses) else network, accounts


def read_edges(store: Store, info: NetworkInfo, accounts: Accounts) -> pd.DataFrame:
    """`source` and `target` as positions in `accounts`, with `weight` and `type` if the network has them."""
    cypher, is_detailed = statement("edges/read", network=info.layout), info.weighted or info.typed
    values = {"accounts": ACCOUNTS_PER_READ, "limit": BATCH_ROWS, "detailed": is_detailed}
    rows = store.read_as(_packed, cypher, **values) if len(accounts.ids) else []
    found = {title: pa.chunked_array([row[title] for row in rows], kind) for title, kind in _EDGE_COLUMNS.items()}
    position = np.append(accounts.positions(found["id"].to_pandas()), -1)
    target = pc.index_in(found["target"], found["node"]).fill_null(-1).to_numpy()
    edges = pd.DataFrame({"source": position[found["source"].to_numpy()], "target": position[target]})
    if info.weighted:
        edges["weight"] = np.where(np.isfinite(weight := found["weight"].to_numpy()), weight, np.nan)
    if info.typed:
        edges["type"] = found["type"].fill_null("").to_pandas().astype("str")
    # The rest touch accounts that are left out, or have come since. Writing is fastest by source.
    return edges[(edges["source"] >= 0) & (edges["target"] >= 0)].sort_values("source", kind="stable")


def _packed(row: Row) -> Row:
    """As Python's own texts and numbers, they would take three times the memory."""
    return {title: pa.array(row[title], kind) for title, kind in _EDGE_COLUMNS.items()}


def edge_table(network: Network) -> pd.DataFrame:
    """A network's edges in the form of `read_edges`."""
    edges = pd.DataFrame({"source": network.source.astype(np.int64), "target": network.target.astype(np.int64)})
    if network.weight is not None:
        edges["weight"] = network.weight
    if network.type is not None:
        edges["type"] = pd.Series(network.type).astype("string").fillna("").astype("str")
    return edges


def fingerprint(network: Network) -> str:
    """Equal for networks with equal contents."""
    parts = [network.ids.to_frame(name="id"), network.profiles, edge_table(network)]
    if network.things is not None:
        uses = network.things
        for title in "kind", "thing":  # each text once, since hashing text is slow
            positions, texts = pd.factorize(uses[title])
            uses = uses.assign(**{title: positions})
            parts.append(texts.to_frame(name=title))
        parts.append(uses)
    return digest(str(network.undirected), *parts)
