"""What a task's profiles and things say by themselves: the columns to use, the key's pairs, and the record model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from linkctl.model.matching import EvidenceLabel, Task, no_pairs
from linkctl.model.network import Network
from linkctl.model.options import ProfileOptions, UiutdcOptions
from linkctl.pipeline.decision.assignment import scored_pairs
from linkctl.pipeline.evidence.profiles.column import Column, Kind
from linkctl.pipeline.evidence.profiles.pairing import Unused, pair_columns
from linkctl.pipeline.evidence.profiles.screening import screen_columns
from linkctl.pipeline.multi_network.options import fitting
from linkctl.pipeline.records.grouping import group
from linkctl.pipeline.records.model import RecordModel, fit_records
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.starts.keys import contradicted, keyed_pairs

COARSE = (Kind.CATEGORY, Kind.NUMBER, Kind.DATE, Kind.BIRTH_YEAR)  # these single out few people
LABELS = (Kind.NAME, Kind.TEXT)


@dataclass(frozen=True, eq=False)
class Profiles:
    task: Task
    columns: list[Column]  # those that both networks have, without the key
    unused: Unused
    records: RecordModel | None
    recorded: list[Column]  # those that the record model was given, beginning with `columns`
    keyed: np.ndarray  # the pairs that the user's key names
    contradicted: np.ndarray  # those that it would name, if their other columns did not speak against it

    @cached_property
    def across(self) -> pd.DataFrame:
        """The record model's pairs (a, b, score) from one network to the other, if it is a judge of those."""
        return self.between(0, 1)[: None if _suits_records(self.task, self.columns) else 0]

    def between(self, one: int, other: int) -> pd.DataFrame:
        """The same for any two sides, or inside one."""
        if self.records is None:
            return scored_pairs(*np.zeros((3, 0)))
        i, j, probability = (self.records.pairs[name].to_numpy() for name in ("i", "j", "probability"))
        kept, start = (self.records.network[i] == one) & (self.records.network[j] == other), (0, self.task.a.size)
        i, j, probability = i[kept], j[kept], probability[kept].clip(max=1 - 1e-6)
        if labels := self._label_codes:
            equal = np.any([(codes[i] == codes[j]) & (codes[i] >= 0) for codes in labels], axis=0)
            probability = np.where(equal, probability, probability * SETTINGS.unconfirmed_label)
        return scored_pairs(i - start[one], j - start[other], probability)

    @cached_property
    def _label_codes(self) -> list[np.ndarray]:
        return [column.codes() for column in lone_labels(self.task.networks, self.recorded)]

    @cached_property
    def labels(self) -> dict[str, tuple[str, EvidenceLabel]]:
        """By the record model's title: the name and label of that evidence."""
        labels = {each.title: (f"profile_{number}", label_of(each)) for number, each in enumerate(self.recorded)}
        others = dict.fromkeys(each.title for each in self.records.fields) if self.records else {}
        shared = [title for title in others if title not in labels]
        return labels | {title: (f"shared_{n}", EvidenceLabel(f"shared: {title}")) for n, title in enumerate(shared)}

    def reasons(self, pairs: pd.DataFrame, one: int, other: int) -> pd.DataFrame:
        """Some pairs of `between`, with a column `evidence_NAME` for each of `labels`."""
        start = 0, self.task.a.size
        weights = self.records.weights(pairs["a"] + start[one], pairs["b"] + start[other]) if self.records else {}
        return pairs.assign(**{f"evidence_{self.labels[title][0]}": v.round(2) for title, v in weights.items()})

    @cached_property
    def trust(self) -> float:
        """From 0, where the record model leaves many pairs open, to 1, where nearly all its pairs are near certain."""
        score = self.across["score"].to_numpy()
        return float(np.interp(score[score >= 0.99].sum() / max(score.sum(), 1), SETTINGS.decisive_records, (0, 1)))

    def first_accounts(self, duplicates: Collection[str]) -> tuple[np.ndarray, np.ndarray]:
        """For each account of a and of b: the first of its person's accounts in that network.

        Unless the user allows `duplicates` there, only a decisive record model is believed about them.
        """
        task = self.task
        network = np.repeat([0, 1], [task.a.size, task.b.size])
        pairs = self.records.pairs if self.records else None
        pooled = np.array([self.trust == 1 or each.name in duplicates for each in (task.a, task.b)])[network]
        inside = None if pairs is None else pairs[(network[pairs["i"]] == network[pairs["j"]]) & pooled[pairs["i"]]]
        seeds, rejected = _known(task)
        if (inside is None or inside.empty) and not len(task.seeds_inside) and task.is_one_to_one:
            return np.arange(task.a.size), np.arange(task.b.size)
        person = group(inside, SETTINGS.sure_record, network, [True, True], seeds, rejected)
        a, b = (np.unique(each, return_index=True, return_inverse=True) for each in np.split(person, [task.a.size]))
        return a[1][a[2]], b[1][b[2]]

    def describe(self) -> list[str]:
        """What was paired and as what, and every column left unused, apart from the user's own wish."""
        by_reason: dict[str, list[str]] = {}
        for network, titles in self.unused.items():
            for title, reason in titles.items():
                by_reason.setdefault(reason, []).append(f"{network}'s {title}")
        lines = [f"Comparing {column.title} ({column.kind.value})" for column in self.recorded]
        return lines + [f"Left out {', '.join(each)}: {why}" for why, each in by_reason.items() if why != "ignored"]


def lone_labels(networks: Sequence[Network], columns: list[Column]) -> list[Column]:
    """The columns of words, if nothing else could show whether two that are alike are one or of a series."""
    others = [column for column in columns if column.kind not in (*COARSE, *LABELS)]
    has_things = any(network.things is not None for network in networks)
    return [] if others or has_things else [column for column in columns if column.kind in LABELS]


def label_of(column: Column) -> EvidenceLabel:
    return EvidenceLabel(column.title, column.kind.value, {name: list(each) for name, each in column.sources.items()})


def read_profiles(task: Task, options: UiutdcOptions) -> Profiles:
    pairing = pair_columns(task.networks, options.profiles)
    columns, unused = pairing.columns, pairing.unused
    named = keyed_pairs(task, pairing.key) if pairing.key else no_pairs()
    if not task.is_inside:
        columns, misleading = screen_columns(replace(task, seeds=np.concatenate([task.seeds, named])), columns)
        for column, reason in misleading.items():
            for name, titles in column.sources.items():
                unused[name] |= dict.fromkeys(titles, reason)
    # The learned scorer never sees the key: all its pairs agree on it, which would teach that no other pair is right.
    recorded = columns + ([pairing.key] if pairing.key else [])
    for side, network in enumerate([] if task.is_inside else task.networks):
        if network.name in options.duplicates:
            recorded += own_columns(task.networks, side, options.profiles, unused[network.name], recorded)
    records, learns = None, bool(options.duplicates) or _suits_records(task, columns)
    if learns or (pairing.key and columns):
        records = fit_records(task.networks, recorded, *_known(task), learns=learns)
    against = np.zeros(len(named), bool)
    if records and pairing.key:
        i, j = named[:, 0], named[:, 1] + (0 if task.is_inside else task.a.size)
        against = contradicted({field: field.compare(i, j)[0] for field in records.fields}, len(named))
    return Profiles(task, columns, unused, records, recorded, named[~against], named[against])


def _suits_records(task: Task, columns: list[Column]) -> bool:
    """Not where edges or things say more, unless the columns hold personal details."""
    if task.is_inside:
        return True
    if not all(2 * len(network.source) >= network.size or network.things is not None for network in task.networks):
        return bool(columns)
    return any(column.kind not in (*COARSE, *LABELS, Kind.VECTOR) for column in columns)


def _known(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """The seeds and the rejected pairs, with the accounts numbered through the networks."""
    start = np.array([0, 0 if task.is_inside else task.a.size])
    return np.r_[task.seeds + start, task.seeds_inside], np.r_[task.rejected + start, task.rejected_inside]


def own_columns(
    networks: Sequence[Network], side: int, options: ProfileOptions, unused: dict[str, str], taken: list[Column]
) -> list[Column]:
    """The columns that only this network has, which still tell its duplicates. They are taken out of `unused`."""
    network, sizes = networks[side], [each.size for each in networks]
    if "no other network has it" not in unused.values():
        return []
    rows = pd.RangeIndex(sum(sizes)) - sum(sizes[:side])

    def padded(text: pd.Series) -> pd.Series:
        return text.reset_index(drop=True).reindex(rows, fill_value="").reset_index(drop=True)

    found = []
    for column in pair_columns([network], fitting([network], replace(options, key=None))).columns:
        titles = column.sources.get(network.name, ())
        if titles and all(unused.get(title) == "no other network has it" for title in titles):
            numbers = column.numbers
            if numbers is not None:
                numbers = pd.DataFrame(numbers).reindex(rows).to_numpy().reshape(-1, *numbers.shape[1:])
            is_taken = column.title in (each.title for each in taken)
            title = f"{network.name}'s {column.title}" if is_taken else column.title
            parts = {name: padded(part) for name, part in column.parts.items()}
            text = padded(column.text)
            found.append(replace(column, title=title, text=text, numbers=numbers, parts=parts, original=None))
            for title in titles:
                del unused[title]
    return found
