"""A newcomer's neighbours and things, as evidence about the accounts of another network.

Each kind turns records, or loaded accounts that stand in for them, into rows. It proposes accounts for those rows,
and describes the pairs.
"""

from dataclasses import replace
from typing import Any, Protocol

import numpy as np
import pandas as pd
import scipy.sparse as sp

from linkctl.model.network import USE_DETAILS, Network
from linkctl.pipeline.decision.assignment import pair_keys
from linkctl.pipeline.evidence.graph import direction_matrix
from linkctl.pipeline.evidence.things.evidence import plural
from linkctl.pipeline.evidence.things.model import ThingModel
from linkctl.pipeline.evidence.things.search import rare_cells
from linkctl.pipeline.evidence.things.settings import THINGS
from linkctl.pipeline.evidence.things.uses import Uses
from linkctl.pipeline.kernels import IN, MUTUAL, OUT
from linkctl.pipeline.lookup.search import Holders, Scored, entries
from linkctl.pipeline.lookup.settings import LOOKUP
from linkctl.pipeline.records.fields import places_among

UNSEEN = 0.3  # keeps the shares of an account with few matched neighbours away from 0 and 1


class LookupEvidence(Protocol):
    priors: dict[str, float]  # by feature: its weight in log odds before training. The first meets its rivals'.
    has: np.ndarray  # by account of the newcomers' network: whether it has any of this evidence

    def of_records(self, size: int, edges: pd.DataFrame | None, things: pd.DataFrame | None) -> Any: ...

    def of_accounts(self, accounts: np.ndarray) -> Any: ...

    def propose(self, rows: Any) -> Scored: ...

    def describe(self, rows: Any, i: np.ndarray, j: np.ndarray) -> dict[str, np.ndarray]: ...

    def words(self, features: dict[str, float]) -> str:
        """The reason that a pair with these features is given."""


class _Graph:
    def __init__(self, network: Network, mass: np.ndarray, directed: bool) -> None:
        """`mass` is the chance that each account's partner has been found."""
        self.ties, self.mass, self.directed = direction_matrix(network), mass, directed
        self.degree = np.diff(self.ties.indptr)
        self.mean_degree = np.log1p(self.degree).mean()

    def weights(self, neighbour: np.ndarray, direction: np.ndarray, more: int = 0) -> dict[str, np.ndarray]:
        """How much a neighbour counts, under each weighting, once it has `more` edges."""
        degree = self.degree[neighbour] + more
        modesty = np.log(2 + degree) ** -0.5
        found = {"weighted": modesty, "count": np.ones(len(degree)), "rare": 3 * (1 + degree) ** -0.5}
        if self.directed:
            found |= {"out": modesty * (direction & OUT > 0), "in": modesty * (direction & IN > 0)}
            found["mutual"] = modesty * (direction == MUTUAL)
        return found

    def totals(self, ties: sp.csr_array, more: int = 0) -> dict[str, np.ndarray]:
        """By row: what its matched neighbours would add up to against a perfect copy, and its size."""
        degree, size = np.diff(ties.indptr), ties.shape[0]
        owner, weights = np.repeat(np.arange(size), degree), self.weights(ties.indices, ties.data, more)
        seen = {name: np.bincount(owner, self.mass[ties.indices] * w**2, size) + UNSEEN for name, w in weights.items()}
        return seen | {
            "degree": np.log1p(degree) - self.mean_degree,
            "matched": (seen["count"] - UNSEEN) / (degree + UNSEEN),
            "around": np.bincount(owner, np.log(self.degree[ties.indices] + more), size) / np.maximum(degree, 1),
        }


class Neighbours:
    """The matched neighbours that a record and an account share, against those that they could have shared."""

    def __init__(self, own: Network, other: Network, beliefs: sp.csr_array, directed: bool) -> None:
        self.priors = {"weighted cosine": 4.0, "weighted": 2.0, "degree gap": -0.3}
        self.beliefs = beliefs
        self.own, self.other = (
            _Graph(network, np.minimum(beliefs.sum(axis=axis), 1), directed) for network, axis in ((own, 1), (other, 0))
        )
        self.has, ties = self.own.degree > 0, self.other.ties
        self.totals = self.other.totals(ties)
        self.keys = pair_keys(np.repeat(np.arange(other.size), self.other.degree), ties.indices)
        self.holders = Holders(sp.diags_array((self.totals["weighted"] + 0.2) ** -0.5) @ (ties > 0))

    def of_records(self, size: int, edges: pd.DataFrame | None, _: pd.DataFrame | None) -> tuple[sp.csr_array, int]:
        """The rows of ties, and how many edges each adds to its neighbours."""
        assert edges is not None
        ends, shape = (edges["record"].to_numpy(), edges["account"].to_numpy()), (size, len(self.has))
        out, into = (sp.csr_array((edges[way].to_numpy(bool), ends), shape).astype(np.int8) for way in ("out", "in"))
        return OUT * out + IN * into, 1

    def of_accounts(self, accounts: np.ndarray) -> tuple[sp.csr_array, int]:
        return self.own.ties[accounts], 0

    def _carried(self, ties: sp.csr_array) -> tuple[sp.csr_array, np.ndarray]:
        """By row, its neighbours' likely partners, and for each entry the tie that it came through."""
        tie, slot = entries(self.beliefs, ties.indices)
        start = np.searchsorted(tie, ties.indptr)
        shape = ties.shape[0], self.beliefs.shape[1]
        return sp.csr_array((self.beliefs.data[slot], self.beliefs.indices[slot], start), shape), tie

    def propose(self, rows: tuple[sp.csr_array, int]) -> Scored:
        carried, tie = self._carried(rows[0])
        carried.data *= (self.own.degree[rows[0].indices[tie]] * self.other.degree[carried.indices] + 1.0) ** -0.25
        return self.holders.best(carried, LOOKUP.shortlist)

    def describe(self, rows: tuple[sp.csr_array, int], i: np.ndarray, j: np.ndarray) -> dict[str, np.ndarray]:
        (ties, more), size = rows, len(i)
        carried, tie = self._carried(ties)
        pair, entry = entries(carried, i)
        wanted = pair_keys(j[pair], carried.indices[entry])
        slot = np.searchsorted(self.keys, wanted).clip(max=len(self.keys) - 1)
        is_shared = self.keys[slot] == wanted
        pair, entry, slot = pair[is_shared], entry[is_shared], slot[is_shared]
        belief, u, v = carried.data[entry], ties.indices[tie[entry]], carried.indices[entry]
        own, other = self.own.weights(u, ties.data[tie[entry]], more), self.other.weights(v, self.other.ties.data[slot])
        totals = self.own.totals(ties, more)
        of_i, of_j = {name: each[i] for name, each in totals.items()}, {name: self.totals[name][j] for name in totals}

        features: dict[str, np.ndarray] = {}
        for name in own:
            shared = np.bincount(pair, belief * own[name] * other[name], size)
            features |= {f"{name} cosine": shared / np.sqrt(of_i[name] * of_j[name]), name: np.log1p(shared)}
            if name not in ("count", "rare"):
                features |= {f"{name} share of own": shared / of_i[name], f"{name} share of other": shared / of_j[name]}
                features |= {f"{name} seen in own": np.log(of_i[name]), f"{name} seen in other": np.log(of_j[name])}
        specific = belief / np.sqrt((self.own.degree[u] + more) * self.other.degree[v])
        surprise, strongest = np.bincount(pair, np.log1p(100 * specific), size), np.zeros(size)
        np.maximum.at(strongest, pair, specific)
        features |= {
            "sure": np.log1p(np.bincount(pair, belief**2, size)),
            "surprise": np.log1p(surprise),
            "surprise each": surprise / np.sqrt((of_i["count"] + 0.7) * (of_j["count"] + 0.7)),
            "specific": np.log1p(10 * np.bincount(pair, specific, size)),
            "strongest": np.sqrt(strongest),
        }
        for name in ("degree", "matched", "around"):
            features |= {f"{name} of own": of_i[name], f"{name} of other": of_j[name]}
            features[f"{name} gap"] = np.abs(of_i[name] - of_j[name])
        return features

    def words(self, features: dict[str, float]) -> str:
        count = round(np.expm1(features["count"]))
        return f"{count or 'no'} matched neighbour{'s' * (count != 1)}"


class Things:
    """One kind of thing, as `link` weighs it. The first network of `uses` is the newcomers'."""

    def __init__(self, uses: Uses, pairs: np.ndarray, details: frozenset[str]) -> None:
        """`details` are those that the newcomers' uses have."""
        self.priors = {"overlap": THINGS.overlap_prior, "likelihood": THINGS.likelihood_prior}
        lacking: dict[str, Any] = {
            name: np.full(len(uses.account), np.nan) for name in USE_DETAILS if name not in details
        }
        self.uses = replace(uses, **lacking)
        self.model = ThingModel(self.uses, pairs + np.array([0, uses.second]), open_to_newcomers=True)
        self.has = self.model.size[: uses.second] > 0
        self.holders = Holders(rare_cells(self.model.cells)[uses.second :])
        names = uses.names.to_numpy(object)
        self.codes = np.argsort(names)
        self.names = names[self.codes]

    def of_records(
        self, size: int, _: pd.DataFrame | None, things: pd.DataFrame | None
    ) -> tuple[ThingModel, np.ndarray]:
        """A model that has the rows, and their accounts in it."""
        assert things is not None
        rows = things[things["kind"] == self.uses.kind]
        names = rows["thing"].to_numpy(object)
        place = places_among(self.names, names)[1]
        thing = np.where(place >= 0, self.codes[place], len(self.names) + pd.factorize(names)[0])
        time, lat, lon = rows.reindex(columns=USE_DETAILS).to_numpy(float, na_value=np.nan).T
        account, thing = rows["account"].to_numpy(np.int32), np.where(names == "", np.nan, thing)
        uses = replace(self.uses, accounts=size, account=account, thing=thing, time=time, lat=lat, lon=lon)
        return self.model.newcomers(uses), np.arange(size)

    def of_accounts(self, accounts: np.ndarray) -> tuple[ThingModel, np.ndarray]:
        return self.model, accounts

    def propose(self, rows: tuple[ThingModel, np.ndarray]) -> Scored:
        (model, accounts), counts = rows, self.holders.counts
        sets = [np.unique(model.cells.cell[slice(*model.cells.start[[n, n + 1]])]) for n in accounts]
        cells, start = np.concatenate(sets), np.cumsum([0, *map(len, sets)])
        rarity = np.log1p(self.uses.accounts / np.maximum(counts[cells], 1))
        return self.holders.best(sp.csr_array((rarity, cells, start), (len(sets), len(counts))), LOOKUP.shortlist)

    def describe(self, rows: tuple[ThingModel, np.ndarray], i: np.ndarray, j: np.ndarray) -> dict[str, np.ndarray]:
        model, i, j = rows[0], rows[1][i], j + self.uses.second
        return self.model.features(i, j, self.model.gains(i, j, model), model)

    def words(self, features: dict[str, float]) -> str:
        return f"{'no ' * (not features['overlap'])}shared {plural(self.uses.kind)}"
