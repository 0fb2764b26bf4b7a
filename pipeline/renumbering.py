"""Give the accounts of a task other positions, and a result its first ones back."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linkctl.model.matching import Scores, Task
from linkctl.model.network import Network
from linkctl.pipeline.blocking.plans import Blocking
from linkctl.pipeline.decision.assignment import pair_keys


class Renumbering:
    """`places` has, for each network, the new position of each account, or -1 if it is gone."""

    def __init__(self, places: list[np.ndarray], sizes: list[int]) -> None:
        self.places, self.sizes = places, sizes

    @classmethod
    def of_orders(cls, orders: list[np.ndarray]) -> tuple[Renumbering, Renumbering]:
        """The one that puts each network's accounts in this order, and the one that undoes it."""
        sizes = [len(order) for order in orders]
        return cls([_inverse(order) for order in orders], sizes), cls(orders, sizes)

    def pairs(self, old: np.ndarray) -> np.ndarray:
        new = np.stack([self.places[side][old[:, side]] for side in (0, 1)], axis=1)
        return new[(new >= 0).all(axis=1)]

    def table(self, old: pd.DataFrame) -> pd.DataFrame:
        """Sorted by a and b."""
        keys = pair_keys(self.places[0][old["a"]], self.places[1][old["b"]])  # negative if an account is gone
        order = np.argsort(keys)[np.count_nonzero(keys < 0) :]
        keys = keys[order]
        columns = {"a": keys >> 32, "b": np.bitwise_and(keys, 2**32 - 1, out=keys)}
        return pd.DataFrame(
            {name: columns[name] if name in columns else old[name].to_numpy()[order] for name in old}, copy=False
        )

    def by_account(self, old: tuple[np.ndarray, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Move values whose last axis is the accounts. A new account gets 0."""
        return self._moved(0, old[0]), self._moved(1, old[1])

    def scores(self, old: Scores) -> Scores:
        return replace(
            old,
            pairs=self.table(old.pairs),
            inside={side: self._inside(side, pairs) for side, pairs in old.inside.items()},
            keyed=self.pairs(old.keyed),
            first_round=self.table(old.first_round),
            suspect_seeds=self.pairs(old.suspect_seeds),
            communities=old.communities and self.by_account(old.communities),
        )

    def task(self, old: Task) -> Task:
        """Its networks are not in canonical order, so they are for a matcher and not for the store."""
        place = np.concatenate([self.places[0], self.places[1] + self.sizes[0]])
        inside = (np.sort(place[pairs], axis=1) for pairs in (old.seeds_inside, old.rejected_inside))
        known = self.pairs(old.seeds), self.pairs(old.rejected), *inside
        return Task(self._network(0, old.a), self._network(1, old.b), *known)

    def blocking(self, old: Blocking) -> Blocking:
        a_group, b_group = self.by_account((old.a_group, old.b_group))
        return replace(old, a_group=a_group, b_group=b_group)

    def _inside(self, side: int, old: pd.DataFrame) -> pd.DataFrame:
        new = Renumbering([self.places[side]] * 2, [self.sizes[side]] * 2).table(old)
        return new.assign(a=np.minimum(new["a"], new["b"]), b=np.maximum(new["a"], new["b"]))

    def _network(self, side: int, old: Network) -> Network:
        place, order = self.places[side], self._moved(side, np.arange(old.size))
        profiles = old.profiles.reindex(order).reset_index(drop=True)
        return replace(
            old,
            ids=old.ids[order],
            source=place[old.source],
            target=place[old.target],
            profiles=profiles,
            things=old.things_of(place),
        )

    def _moved(self, side: int, old: np.ndarray) -> np.ndarray:
        place = self.places[side]
        new = np.zeros((*old.shape[:-1], self.sizes[side]), old.dtype)
        new[..., place[place >= 0]] = old[..., place >= 0]
        return new


def _inverse(order: np.ndarray) -> np.ndarray:
    place = np.empty(len(order), np.int32)
    place[order] = np.arange(len(order))
    return place
