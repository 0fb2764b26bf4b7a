"""One probability for each pair, from the record model and from the scorer that builds on it."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from linkctl.model.matching import Scores, Task, Validation
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.assignment import open_pairs, pair_keys, scored_pairs, sorted_pairs
from linkctl.pipeline.decision.links import worth_keeping
from linkctl.pipeline.learning.scorer import log_odds_of
from linkctl.pipeline.prepared_task import PreparedTask
from linkctl.pipeline.profiles import Profiles
from linkctl.pipeline.records.model import NOTHING_TO_COMPARE
from linkctl.pipeline.settings import SETTINGS


def from_records(profiles: Profiles, options: UiutdcOptions) -> Scores:
    """The scores where profiles are all there is: inside a network, or between two with no edges."""
    task, other = profiles.task, 0 if profiles.task.is_inside else 1
    shortfall = profiles.records.shortfall if profiles.records else NOTHING_TO_COMPARE
    pairs = profiles.between(0, other)
    people = pairs.groupby("a")["score"].sum().clip(upper=1).sum()
    notes = [shortfall] if shortfall and not len(profiles.keyed) else []
    pairs = profiles.reasons(_open(pairs, task, options), 0, other)
    pairs = _doubted(pairs, task.a.size) if task.is_inside else pairs
    return _finished(Scores(pairs, Validation(people=people), notes), profiles, options)


def combined(task: PreparedTask, learned: Scores, options: UiutdcOptions, progress: Progress = SILENT) -> Scores:
    """The scorer's result, drawn towards the record model's in log odds."""
    profiles, pairs = task.profiles, _spread(learned.pairs, task)
    if profiles.records and len(profiles.across) and not learned.validation and not profiles.records.shortfall:
        return from_records(profiles, options)
    if len(profiles.across) and learned.validation and (task.record_trust or options.duplicates):
        progress.say("Weighing the rounds' links against the profiles alone, which may add or withdraw some")
        pairs = pairs.merge(profiles.across.rename(columns={"score": "recorded"}), how="outer", on=["a", "b"])
        unscored = pairs["score"].isna()
        pairs = pairs.fillna({"score": 0, "recorded": 0})
        share = _record_share(task, pairs)
        weak = pairs["score"].where(~unscored, pairs["recorded"]).clip(upper=SETTINGS.least_opinion)
        own, recorded = (
            log_odds_of(pairs.pop(name).to_numpy().clip(SETTINGS.least_opinion)) for name in ("score", "recorded")
        )
        drawn = expit(own + share * (recorded - own))
        # Pairs that neither believes in keep their order.
        pairs["score"] = np.where(drawn <= 1.001 * SETTINGS.least_opinion, weak, drawn)
        pairs["share"] = np.where(unscored, 1, share)
    pairs = _open(pairs, profiles.task, options)
    return _finished(
        replace(learned, pairs=_with_reasons(pairs, profiles) if "share" in pairs else pairs), profiles, options
    )


def _with_reasons(pairs: pd.DataFrame, profiles: Profiles) -> pd.DataFrame:
    """Each kind of evidence is weighted between the two models as the pair's log odds were."""
    share = pairs.pop("share")
    recorded = profiles.reasons(pairs[["a", "b"]], 0, 1).filter(like="evidence_").mul(share, axis=0)
    reasons = pairs.filter(like="evidence_").mul(1 - share, axis=0).add(recorded, fill_value=0)
    return pairs.assign(**reasons.fillna(0).round(2))


def _record_share(task: PreparedTask, pairs: pd.DataFrame) -> np.ndarray:
    """The record model's weight in each pair: all where the scorer has only profiles, and less the more it has."""
    known = np.minimum(*(_known_about(task, side)[pairs[name]] for side, name in enumerate("ab")))
    recorded, score = pairs["recorded"].to_numpy(), pairs["score"].to_numpy()
    share = task.record_trust * (1 + np.exp(-known / SETTINGS.telling_neighbours)) / 2
    # It is no judge of pairs that it cannot find, so it may not lower any once the scorer finds many of those.
    sure = score >= SETTINGS.sure_record
    missed = (1 - recorded[sure]).sum() / max(sure.sum(), 1)
    share[(recorded < score) & (known > 0)] *= max(1 - missed / SETTINGS.most_missed, 0)
    # The scorer has no pairs for an account that a seed names.
    is_seeded = [np.isin(task.first[side][pairs[name]], task.seeds[:, side]) for side, name in enumerate("ab")]
    return np.where(is_seeded[0] | is_seeded[1], 1, share)


def _known_about(task: PreparedTask, side: int) -> np.ndarray:
    """How many neighbours and things each account has."""
    network = task.networks[side]
    known = task.graphs[side].degree + (np.inf if task.has_own_evidence else 0)
    if network.things is not None and task.networks[1 - side].things is not None:
        known = known + np.bincount(network.things["account"], minlength=network.size)
    return known[task.first[side]]


def _doubted(pairs: pd.DataFrame, accounts: int) -> pd.DataFrame:
    """Limit the probability of a pair that is together more through its person's other accounts than by itself.

    The sampler seldom undoes a merge, so it is too sure of those. This also makes the best reasons the links.
    """
    surplus = pairs.filter(like="evidence_").sum(axis=1) - np.log(max(accounts, 1))
    doubt = SETTINGS.merge_doubt * expit(-surplus / SETTINGS.merge_doubt_scale)
    return pairs.assign(score=np.minimum(pairs["score"], 1 - doubt.clip(lower=1e-6)))


def _spread(pairs: pd.DataFrame, task: PreparedTask) -> pd.DataFrame:
    """Give each account the pairs of the one that stood for it."""
    for side, first in zip("ab", task.first, strict=True):
        if (first != np.arange(len(first))).any():
            members = pd.DataFrame({side: first, "member": np.arange(len(first))})
            members = members[members.groupby(side).cumcount() < SETTINGS.most_spread]
            pairs = pairs.merge(members).assign(**{side: lambda both: both["member"]}).drop(columns="member")
    return pairs


def _open(pairs: pd.DataFrame, task: Task, options: UiutdcOptions) -> pd.DataFrame:
    several = [task.is_inside or network.name in options.duplicates for network in (task.a, task.b)]
    return worth_keeping(open_pairs(pairs, task, several), options)


def _finished(scores: Scores, profiles: Profiles, options: UiutdcOptions) -> Scores:
    """With the key's pairs, each network's duplicates, and the labels of the record model's evidence."""
    task, pairs = profiles.task, scores.pairs
    for named, score in ((profiles.keyed, 1), (profiles.contradicted, SETTINGS.contradicted_key)):
        if len(named):
            given = profiles.reasons(
                scored_pairs(named[:, 0], named[:, 1], np.full(len(named), score)), 0, int(not task.is_inside)
            )
            pairs = pd.concat([given, pairs[~np.isin(pair_keys(pairs["a"], pairs["b"]), pair_keys(*named.T))]])
    notes = list(scores.notes)
    if len(profiles.contradicted):
        notes.append(
            f"Pairs with the same key but another given name or birth date: {len(profiles.contradicted):,}. "
            "They may be relatives, so they wait for `linkctl review`."
        )
    inside = {}
    for side, network in enumerate([] if task.is_inside else task.networks):
        own, found = task.inside(side), profiles.between(side, side)
        if network.name in options.duplicates:
            inside[side] = _doubted(profiles.reasons(_open(found, own, options), side, side), network.size)
            continue
        sure = open_pairs(found[found["score"] >= SETTINGS.sure_record], own, several=(True, True))
        if (count := sure["b"].nunique()) >= max(0.01 * network.size, 5):
            notes.append(
                f"About {count:,} accounts of {network.name} look like a second account of someone there. "
                f"To group them too, add --duplicates {network.name}."
            )
    labels = dict(profiles.labels.values())
    pairs = sorted_pairs(pairs)
    return replace(
        scores, pairs=pairs, inside=inside, notes=notes, keyed=profiles.keyed, evidence=labels | scores.evidence
    )
