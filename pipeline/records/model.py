"""Fit the model of records, and ask it who is who."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linkctl.model.network import Network
from linkctl.pipeline.evidence.profiles.column import Column
from linkctl.pipeline.records.fields import Field
from linkctl.pipeline.records.fitting import Fit, random_pairs
from linkctl.pipeline.records.grouping import group
from linkctl.pipeline.records.learning import pair_weights, starting_rates, starting_shapes
from linkctl.pipeline.records.reading import read_fields
from linkctl.pipeline.records.sampler import Rates, Shapes
from linkctl.pipeline.records.settings import RECORDS, RecordSettings

MORE_COLUMNS = "Columns that single people out would help, such as a full name with a birth date, e-mail or phone."
NOTHING_TO_COMPARE = f"The accounts have no columns or things that can be compared. {MORE_COLUMNS}"


@dataclass(frozen=True, eq=False)
class RecordModel:
    """Accounts are numbered through the networks in their order."""

    pairs: pd.DataFrame  # `i` < `j`, and the `probability` that they are one person, across and inside networks
    shortfall: str | None  # why nothing could be linked
    network: np.ndarray  # per account
    seeds: np.ndarray
    rejected: np.ndarray
    fields: list[Field]
    rates: Rates
    shapes: Shapes

    def people(self, threshold: float, allowed: Sequence[bool]) -> np.ndarray:
        """Each account's person. `allowed` says for each network whether a person may have several accounts there."""
        return group(self.pairs, threshold, self.network, allowed, self.seeds, self.rejected)

    def weights(self, i: np.ndarray, j: np.ndarray) -> dict[str, np.ndarray]:
        """By column title or kind of thing: each pair's log likelihood ratio, of one person against two strangers."""
        i, j = np.asarray(i, np.int64), np.asarray(j, np.int64)
        i, j = np.minimum(i, j), np.maximum(i, j)
        across = (self.network[i] != self.network[j]).astype(np.uint8)
        weights: dict[str, np.ndarray] = {}
        for position, field in enumerate(self.fields):
            found = pair_weights(self.rates, position, across, *field.compare(i, j))
            weights[field.title] = weights.get(field.title, 0) + found
        return weights


def fit_records(
    networks: Sequence[Network],
    columns: list[Column],
    seeds: np.ndarray,
    rejected: np.ndarray,
    settings: RecordSettings = RECORDS,
    learns: bool = True,
) -> RecordModel:
    """Learn who is who. `seeds` and `rejected` have a row for each pair of accounts, and may be empty.

    Unless it `learns`, the model finds no pairs, and weighs those that it is given by its starting rates.
    """
    sizes = np.array([network.size for network in networks])
    network = np.repeat(np.arange(len(sizes)), sizes)
    seeds, rejected = (np.asarray(pairs, np.int64).reshape(-1, 2) for pairs in (seeds, rejected))
    fields = read_fields(networks, columns)
    if not (fields and learns):
        for field in fields:
            field.measure((seeds[:, 0], seeds[:, 1]), random_pairs(len(network), np.random.default_rng(0), settings))
        pairs = pd.DataFrame({"i": np.zeros(0, np.int64), "j": np.zeros(0, np.int64), "probability": np.zeros(0)})
        rates, shapes = starting_rates(fields, len(network), settings), starting_shapes(sizes, settings)
        shortfall = None if fields else NOTHING_TO_COMPARE
        return RecordModel(pairs, shortfall, network, seeds, rejected, fields, rates, shapes)

    fit = Fit(fields, sizes, seeds, rejected, settings)
    fit.learn()
    pairs = _worth_keeping(fit.probabilities(), network, settings)
    return RecordModel(pairs, _shortfall(pairs, fit), network, seeds, rejected, fields, fit.rates, fit.shapes)


def _worth_keeping(pairs: pd.DataFrame, network: np.ndarray, settings: RecordSettings) -> pd.DataFrame:
    """The probable pairs, and each account's best others, inside its network and outside."""
    i, j, probability = (pairs[name].to_numpy() for name in pairs)
    kept = probability >= settings.least_probability
    weak = np.flatnonzero(~kept & (probability > 0))
    weak = weak[np.argsort(-probability[weak], kind="stable")]
    lists = 2 * np.column_stack([i[weak], j[weak]]) + (network[i[weak]] != network[j[weak]])[:, None]
    rank = pd.Series(lists.ravel()).groupby(lists.ravel(), sort=False).cumcount().to_numpy()
    kept[weak] = (rank.reshape(-1, 2) < settings.runners_up).any(1)
    return pairs[kept].reset_index(drop=True)


def _shortfall(pairs: pd.DataFrame, fit: Fit) -> str | None:
    """Why no pair beyond the seeds is probable: across networks, if there are several."""
    i, j, probability = (pairs[name].to_numpy() for name in pairs)
    asked = (fit.seeded[i] != fit.seeded[j]) & ((fit.network[i] != fit.network[j]) | (fit.networks == 1))
    if (probability[asked] >= 0.9).any():
        return None
    titles = ", ".join(dict.fromkeys(field.title for field in fit.fields))
    # Would two records that agree in everything stand out among all the others?
    records = np.flatnonzero(fit.network == 0)[:: fit.records // 2000 + 1]
    best = sum(
        pair_weights(fit.start, k, np.zeros_like(records), *field.compare(records, records))
        for k, field in enumerate(fit.fields)
    )
    if len(records) and np.median(best) < np.log(fit.records):
        return f"What can be compared ({titles}) is too little to tell one person from another. {MORE_COLUMNS}"
    if fit.networks == 1:
        return f"No two accounts agree in {titles} more than different people do."
    return f"The networks seem to share no people: no accounts agree in {titles} more than different people do."
