"""Links to people, each with no rejected pair, and with one account in a network unless it has duplicates."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from linkctl.model.components import components
from linkctl.model.grouping import join_people

# An account is paired with this many of a known person's accounts in each network, and tied to the rest through them.
MOST_PAIRED = 8


def group(network: np.ndarray, links: pd.DataFrame, duplicates: Collection = ()) -> np.ndarray:
    """Each account's person, numbered from 0 in the order of their first accounts.

    `network` is each account's. `links` has `a` and `b` as positions in it, `origin` and `probability`, and includes
    the rejections. A person may have several accounts where `network` is one of `duplicates`. A chain that would
    break a rule loses its weakest link.
    """
    codes, names = pd.factorize(network)
    limited = np.array([name not in duplicates for name in names.tolist()], bool)
    ends, is_rejection = links[["a", "b"]].to_numpy(np.int64), (links["origin"] == "rejected").to_numpy()
    chain, rejected = components(len(codes), *ends[~is_rejection].T), ends[is_rejection]
    doubled = chain[pd.DataFrame({"chain": chain, "network": codes}).duplicated().to_numpy() & limited[codes]]
    contradicted = chain[rejected[chain[rejected[:, 0]] == chain[rejected[:, 1]], 0]]
    disputed = np.isin(chain[ends[:, 0]], np.concatenate([doubled, contradicted]))
    rows = zip(
        *ends[disputed].T.tolist(),
        *(links.loc[disputed, each].tolist() for each in ("origin", "probability")),
        strict=True,
    )
    people = join_people(codes.tolist(), rows, lambda code: not limited[code])
    settled = np.array([*people.leader.items()], np.int64).reshape(-1, 2)
    return pd.factorize(components(len(codes), *np.concatenate([ends[~disputed & ~is_rejection], settled]).T))[0]


def with_chains(known: pd.DataFrame) -> pd.DataFrame:
    """Add what follows from the known pairs: a=b and b=c make the seed a=c, and a=b and b≠c the rejection a≠c.

    The columns are network_a, id_a, network_b, id_b and origin, with the smaller (network, id) first.
    """
    apart, inside = (known["origin"] == "rejected").to_numpy(), known["network_a"] == known["network_b"]
    names = {*known["network_a"].unique(), *known["network_b"].unique()}
    if len(names) < 3 and not inside.any() and all(known.loc[~apart, f"id_{side}"].is_unique for side in "ab"):
        return known
    ends = pd.concat([known[[f"network_{side}", f"id_{side}"]].set_axis(["network", "id"], axis=1) for side in "ab"])
    positions, unique = pd.MultiIndex.from_frame(ends).factorize()
    accounts = unique.to_frame(index=False, name=["network", "id"])
    a, b = positions.reshape(2, -1)
    links = pd.DataFrame({"a": a, "b": b, "origin": known["origin"].to_numpy(), "probability": np.nan})
    person = group(accounts["network"].to_numpy(), links, names)

    everyone, one, other = np.unique(person), person[a[apart]], person[b[apart]]
    people = pd.concat(
        pd.DataFrame({"person_a": first, "person_b": second, "origin": origin})
        for first, second, origin in ((everyone, everyone, "seed"), (one, other, "rejected"), (other, one, "rejected"))
    )
    accounts["person"] = person
    place = accounts.sort_values("id").groupby(["person", "network"]).cumcount().sort_index()
    first = accounts[place < MOST_PAIRED]
    follows = pd.concat(
        people.merge(start.add_suffix("_a")).merge(end.add_suffix("_b"))
        for start, end in ((first, accounts), (accounts, first))
    )
    # Where nobody is known to have two accounts, it goes without saying that two are different people.
    doubled = follows["network_a"].isin(accounts.loc[place > 0, "network"].unique())
    within = doubled & (follows["network_a"] == follows["network_b"]) & (follows["id_a"] < follows["id_b"])
    follows = follows.loc[within | (follows["network_a"] < follows["network_b"]), list(known)]
    pair = list(known.columns.drop("origin"))
    given = known[apart | (person[a] == person[b])]
    return pd.concat([given, follows]).drop_duplicates(pair).astype("str").sort_values(pair, ignore_index=True)
