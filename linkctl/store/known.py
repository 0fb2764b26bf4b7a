"""The known pairs as frames, and storing seeds."""

import json

import numpy as np
import pandas as pd

from linkctl.cypher import statement
from linkctl.cypher.layouts import mark
from linkctl.model.components import components
from linkctl.store.accounts import find_accounts
from linkctl.store.batches import write_batches
from linkctl.store.database import Row, Store
from linkctl.store.known_pairs import PAIR as PAIR
from linkctl.store.known_pairs import SetAside, covers_a_seed, is_seed, known_pairs, networks_doubled, set_aside
from linkctl.store.registry import all_layouts, list_networks, pair_statement

_SEED: SetAside = ("SAME_AS", {"origin": "seed"}, None)


def read_known(store: Store) -> pd.DataFrame:
    """`known_pairs`, with the columns of PAIR and `origin`."""
    return pd.DataFrame(known_pairs(store), columns=[*PAIR, "origin"], dtype="str")


def stored_seeds(store: Store) -> pd.DataFrame:
    """The columns of PAIR for every pair that was loaded as a seed, whether or not a decision stands in its place."""
    known = read_known(store)
    covered = [pair for pair, decision in _decided(store).items() if covers_a_seed(decision)]
    return _canonical(pd.concat([known.loc[known["origin"] == "seed", PAIR], pd.DataFrame(covered, columns=PAIR)]))


def as_seeds(pairs: pd.DataFrame | None) -> pd.DataFrame:
    """What `read_known` would return if these pairs were the only ones stored."""
    return _canonical(pd.DataFrame(pairs, columns=PAIR).assign(origin="seed"))


def between(known: pd.DataFrame, a: str, b: str) -> pd.DataFrame:
    return known[(known["network_a"] == a) & (known["network_b"] == b)]


def known_people(pairs: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The accounts that these pairs name, as `network`, `id` and `person`, and the person of each pair."""
    ends = pd.concat([pairs[[f"network_{side}", f"id_{side}"]].set_axis(["network", "id"], axis=1) for side in "ab"])
    a, b = ends.groupby(["network", "id"], sort=False).ngroup().to_numpy().reshape(2, -1)
    accounts = ends.drop_duplicates(ignore_index=True)
    person = components(len(accounts), a, b)
    return accounts.assign(person=person), person[a]


def known_duplicates(known: pd.DataFrame) -> set[str]:
    """`networks_doubled`, for a frame. Pairs with no `origin` are seeds."""
    pairs = known if "origin" in known else known.assign(origin="seed")
    return networks_doubled(zip(*(pairs[title].tolist() for title in [*PAIR, "origin"]), strict=True))


def known_ids(store: Store, name: str) -> pd.Index:
    """The accounts of one network that a seed or decision names."""
    known = read_known(store)
    return pd.Index(pd.concat([known.loc[known[f"network_{side}"] == name, f"id_{side}"] for side in "ab"])).unique()


def add_seeds(store: Store, pairs: pd.DataFrame) -> int:
    """Store the pairs that are neither seeds yet nor rejected, and return how many. The caller checks for conflicts."""
    marked = _canonical(pairs[PAIR]).merge(read_known(store), how="left", on=PAIR)
    new = marked[marked["origin"].isna()]
    if len(new):
        store.ensure(statement("known/create_index"))
    confirmed = marked[marked["origin"] == "review"]
    return write_pairs(store, "known/add_seeds", new[PAIR]) + _cover(store, confirmed, seed=True)


def remove_seeds(store: Store, pairs: pd.DataFrame) -> int:
    """Remove those of the pairs that are seeds, and return how many. Decisions stay."""
    return write_pairs(store, "known/remove_seeds", _canonical(pairs[PAIR])) + _cover(store, pairs, seed=False)


def _decided(store: Store) -> dict[tuple[str, ...], Row]:
    """Each decision's properties, by the values of PAIR."""
    rows = store.read(statement("known/decided", any=all_layouts(store)))
    ends = (sorted((row[side]["network"], row[side]["id"]) for side in "ab") for row in rows)
    return {(*a, *b): row["properties"] for (a, b), row in zip(ends, rows, strict=True)}


def _cover(store: Store, pairs: pd.DataFrame, seed: bool) -> int:
    """Put a seed under each decision on one of these pairs, or take it away. Returns how many changed."""
    if pairs.empty or not (decided := _decided(store)):
        return 0
    networks, steps = list_networks(store), []
    for pair in _canonical(pairs[PAIR]).itertuples(index=False, name=None):
        if pair in decided and covers_a_seed(decided[pair]) != seed:
            kept = [each for each in set_aside(decided[pair]) if not is_seed(each)] + [_SEED] * seed
            a, b = networks[pair[0]], networks[pair[2]]
            keys = {"a": a.layout.keys([pair[1]]), "b": b.layout.keys([pair[3]])}
            steps.append(
                (pair_statement("known/set_aside", a, b), keys | {"set_aside": json.dumps(kept) if kept else None})
            )
    if steps:
        store.write_together(steps)
    return len(steps)


def write_pairs(store: Store, name: str, pairs: pd.DataFrame, **values: str) -> int:
    """Run a statement on pairs with the columns of PAIR, and any others. Returns how many it `changed`."""
    networks, changed = list_networks(store), 0
    for (name_a, name_b), group in pairs.groupby(["network_a", "network_b"]):
        a, b, table = networks[name_a], networks[name_b], group.drop(columns=["network_a", "network_b"])
        for end, info in ("a", a), ("b", b):
            found = find_accounts(store, info, table[f"id_{end}"].tolist()).drop_duplicates("id", keep=False)
            table = table.merge(found.set_axis([end, f"id_{end}"], axis=1), on=f"id_{end}")
        names = {"network_a": a.name, "network_b": b.name, "mark": mark(a.layout, b.layout)}
        rows = write_batches(store, pair_statement(name, a, b), table, **names, **values)
        changed += sum(row["changed"] for row in rows)
    return changed


def canonical_order(pairs: pd.DataFrame) -> pd.DataFrame:
    """Each pair with its smaller (network, id) first."""
    inside = pairs["network_a"] == pairs["network_b"]
    backward = ((pairs["network_a"] > pairs["network_b"]) | (inside & (pairs["id_a"] > pairs["id_b"]))).to_numpy()
    turned = pairs[backward].rename(columns=dict(zip(PAIR, PAIR[2:] + PAIR[:2], strict=True)))
    return pd.concat([pairs[~backward], turned])


def _canonical(pairs: pd.DataFrame) -> pd.DataFrame:
    return canonical_order(pairs.astype("str")).drop_duplicates().sort_values(list(pairs), ignore_index=True)
