"""What a run leaves behind for the next to start from, and how it is carried over to changed networks."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from linkctl.model.matching import EvidenceLabel, Round, Scores, Task, Validation
from linkctl.model.network import Network
from linkctl.pipeline.learning.scorer import Scorer
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.prepared_task import edge_table
from linkctl.pipeline.renumbering import Renumbering

# A file of another version is ignored: it holds nothing that a full run cannot make again.
VERSION = 3
Marks = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class LearnedState:
    # a, b, score, the evidence, and `offset`: by how much, in log odds, the full run's score exceeds a single step's.
    # Sorted by a and b.
    pairs: pd.DataFrame
    seeds: np.ndarray  # as the scorer saw them: pooled, and with the key's pairs
    scorer: Scorer
    features: list[str]


@dataclass(frozen=True, eq=False)
class Checkpoint:
    accounts: Marks  # of each network: see `marks`
    seeds: np.ndarray
    rejected: np.ndarray
    scores: Scores
    learned: LearnedState | None = None  # None where the record model gave the scores. It is fitted anew each time.
    drift: float = 0  # the share of the edges and seeds that has changed since the last full run

    @classmethod
    def of(cls, task: Task, scores: Scores, context: Context) -> Checkpoint:
        unmarked = np.zeros((0, task.a.size)), np.zeros((0, task.b.size))
        return cls(unmarked if context.checkpoints is None else marks(task), task.seeds, task.rejected, scores)

    def moved(self, accounts: Marks) -> Checkpoint:
        """The same in the positions of new networks. Pairs whose account is gone are dropped."""
        if all(np.array_equal(old[0], new[0]) for old, new in zip(self.accounts, accounts, strict=True)):
            return self
        places = [pd.Index(new[0]).get_indexer(old[0]) for old, new in zip(self.accounts, accounts, strict=True)]
        return self.renumbered(Renumbering(places, [each.shape[1] for each in accounts]))

    def renumbered(self, new: Renumbering) -> Checkpoint:
        learned, scores = self.learned, new.scores(replace(self.scores, pairs=self.scores.pairs[:0]))
        if learned:
            learned = replace(learned, pairs=new.table(learned.pairs), seeds=new.pairs(learned.seeds))
        pairs = (
            learned.pairs.drop(columns="offset") if learned and self.is_all_learned else new.table(self.scores.pairs)
        )
        known = new.pairs(self.seeds), new.pairs(self.rejected)
        return Checkpoint(new.by_account(self.accounts), *known, replace(scores, pairs=pairs), learned, self.drift)

    @property
    def is_all_learned(self) -> bool:
        """Whether nothing has changed the scorer's pairs. One table then serves for both, as it can be very large."""
        return self.learned is not None and self.learned.pairs.drop(columns="offset").equals(self.scores.pairs)


def marks(task: Task) -> Marks:
    """For each network, three rows: a hash of each account's id, a hash of all that describes it, and its degree."""
    return _marks(task.a, task.inside(0)), _marks(task.b, task.inside(1))


def _marks(network: Network, known: Task) -> np.ndarray:
    def hashed(table: pd.DataFrame) -> np.ndarray:
        return pd.util.hash_pandas_object(table, index=False).to_numpy()

    ids = pd.util.hash_array(network.ids.to_numpy(object), categorize=False)
    edges, ends = hashed(edge_table(network, ids)), [network.source, network.target]
    content = np.ones(network.size, np.uint64)
    for accounts in ends:
        np.add.at(content, accounts, edges)
    for is_seed, pairs in enumerate((known.rejected, known.seeds)):
        np.add.at(content, pairs.ravel(), hashed(pd.DataFrame({"other": ids[pairs[:, ::-1].ravel()], "is": is_seed})))
    if (things := network.things) is not None:
        np.add.at(content, things["account"], hashed(things.drop(columns="account")))
        ends.append(things["account"].to_numpy())
    if len(network.profiles.columns):
        content += hashed(network.profiles) + hashed(network.profiles.columns.to_frame()).sum()
    degree = np.sum([np.bincount(accounts, minlength=network.size) for accounts in ends], axis=0)
    return np.stack([ids, content, degree.astype(np.uint64)])


def save_checkpoint(checkpoint: Checkpoint, path: Path) -> None:
    """Plain arrays and JSON, with no pickle, ids or profile values."""
    scores, learned = checkpoint.scores, checkpoint.learned
    facts = {
        "version": VERSION,
        "features": learned and learned.features,
        "drift": checkpoint.drift,
        "notes": scores.notes,
        "rounds": [asdict(done) for done in scores.rounds],
        "evidence": {name: asdict(label) for name, label in scores.evidence.items()},
    }
    groups: dict[str, Any] = {
        "known": {"seeds": checkpoint.seeds, "rejected": checkpoint.rejected},
        "marked": {"keyed": scores.keyed, "suspect_seeds": scores.suspect_seeds},
        "accounts": dict(enumerate(checkpoint.accounts)),
        "communities": dict(enumerate(scores.communities or ())),
        "validation": vars(scores.validation),
        "pairs": scores.pairs,
        "first_round": scores.first_round,
    }
    groups |= {f"inside_{side}": pairs for side, pairs in scores.inside.items()}
    if learned:
        own = learned.pairs[["offset"]] if checkpoint.is_all_learned else learned.pairs
        groups |= {"learned": own, "pooled": {"seeds": learned.seeds}, "scorer": vars(learned.scorer)}
    arrays = {f"{group}.{name}": np.asarray(each[name]) for group, each in groups.items() for name in each}
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(file, allow_pickle=False, facts=json.dumps(facts), **arrays)
    unfinished.replace(path)


def load_checkpoint(path: Path) -> Checkpoint | None:
    """None where there is no file, or one that is damaged or of another version."""
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
    except OSError, ValueError, EOFError, BadZipFile:
        return None
    facts = json.loads(str(arrays["facts"]))
    if facts["version"] != VERSION:
        return None

    def group(name: str) -> dict[str, Any]:
        return {key.partition(".")[2]: values[()] for key, values in arrays.items() if key.startswith(f"{name}.")}

    learned, accounts, communities = None, group("accounts"), group("communities")
    pairs = pd.DataFrame(group("pairs"), copy=False)
    if parts := group("scorer"):
        scorer = Scorer(parts["prior"], parts["mean"], parts["scale"])
        vars(scorer).update(parts)
        own = pd.DataFrame(group("learned"), copy=False)
        learned = LearnedState(
            own if "score" in own else pairs.assign(**own), group("pooled")["seeds"], scorer, facts["features"]
        )
    scores = Scores(
        pairs,
        Validation(**group("validation")),
        facts["notes"],
        inside={side: pd.DataFrame(found) for side in (0, 1) if (found := group(f"inside_{side}"))},
        rounds=[Round(**done) for done in facts["rounds"]],
        first_round=pd.DataFrame(group("first_round")),
        communities=(communities["0"], communities["1"]) if communities else None,
        evidence={name: EvidenceLabel(**label) for name, label in facts["evidence"].items()},
        **group("marked"),
    )
    known = group("known")
    return Checkpoint(
        (accounts["0"], accounts["1"]), known["seeds"], known["rejected"], scores, learned, facts["drift"]
    )
