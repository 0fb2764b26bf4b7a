"""IFN-UIL from end to end: train on the seeds, spread from the anchors, rank."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from linkctl.model.matching import Scores, Task, no_pairs
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.assignment import mutual_best, scored_pairs
from linkctl.pipeline.decision.links import ranked
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.methods.device import on_best_device
from linkctl.pipeline.methods.ifn_uil.learned import LearnedModel
from linkctl.pipeline.methods.ifn_uil.people import known_pairs, known_people
from linkctl.pipeline.methods.ifn_uil.published import PublishedModel
from linkctl.pipeline.methods.ifn_uil.shortlist import shortlist
from linkctl.pipeline.methods.ifn_uil.training import FEWEST_SEEDS, TrainingSet, shuffled
from linkctl.pipeline.nearest import nearest_pairs

LEAST_SCORE = 0.1  # of a mutual best pair that is to serve as an anchor


@dataclass(frozen=True)
class Recipe:
    top: int = 5
    paper: bool = False
    stages: int = 2  # fewer, for the ablation
    rounds: int = 3  # of adding the model's own best pairs to the anchors; the published model has none


def score(tasks: list[Task], context: Context) -> list[Scores]:
    anchors = {task: context.inferred.get(task, no_pairs()) for task in tasks}
    return ifn_uil_jointly(anchors, Recipe(context.options.top, context.options.paper), context.progress)


def ifn_uil(task: Task, recipe: Recipe, progress: Progress = SILENT) -> Scores:
    """Rank partners from the seeds alone."""
    return ifn_uil_jointly({task: no_pairs()}, recipe, progress)[0]


def ifn_uil_jointly(tasks: dict[Task, np.ndarray], recipe: Recipe, progress: Progress = SILENT) -> list[Scores]:
    """Train one model for all tasks, which share their `Network` objects. Each maps to its inferred anchors.

    Those were inferred from all the seeds and would give the held-out ones away, so they join only after training.
    """
    return on_best_device(lambda: _train_and_rank(tasks, recipe, progress), progress)


def _train_and_rank(tasks: dict[Task, np.ndarray], recipe: Recipe, progress: Progress) -> list[Scores]:
    people = known_people(list(tasks))
    known = {task: known_pairs(task, people) for task in tasks}
    model = PublishedModel(people) if recipe.paper else LearnedModel(people)
    training_sets = {
        task: TrainingSet((task.a, task.b), seeds) for task, seeds in known.items() if len(seeds) >= FEWEST_SEEDS
    }
    if training_sets:
        model.fit(list(training_sets.values()), recipe.stages, progress)
    results = []
    for task, inferred in tasks.items():
        anchors = _extended(known[task], inferred)
        notes = [] if training_sets and len(anchors) else [_too_few_seeds(task, len(known[task]))]
        if task in training_sets and not model.beats_guessing(training_sets[task]):
            notes.append(
                f"On the held-out seeds of {task.a.name} and {task.b.name} the model did no better than guessing, "
                "so do not rely on these candidates. Check the seeds, and that the networks share people."
            )
        results.append(ranked(_rank(model, task, anchors, recipe, progress), notes))
    return results


def _rank(
    model: LearnedModel | PublishedModel, task: Task, given: np.ndarray, recipe: Recipe, progress: Progress
) -> pd.DataFrame:
    def pairs(anchors: np.ndarray, top: int) -> pd.DataFrame:
        vectors = model.vectors((task.a, task.b), shuffled(torch.tensor(anchors)))
        return nearest_pairs(task, vectors, top, not recipe.paper, progress, shortlist(task, anchors, top))

    if not len(given):
        return scored_pairs(*np.zeros((3, 0)))
    if recipe.paper:
        found = pairs(given, recipe.top)
        return found.assign(score=np.tanh(found["score"]))
    anchors = given
    for number in range(1, recipe.rounds + 1):
        # Chosen afresh each round, so that an early mistake can be dropped.
        found = pairs(anchors, 1)
        anchors = _extended(given, mutual_best(found[found["score"] >= LEAST_SCORE])[["a", "b"]].to_numpy())
        progress.say(f"Round {number}: {len(anchors) - len(given):,} likely pairs join {len(given):,} anchors.")
    return pairs(anchors, recipe.top)


def _extended(anchors: np.ndarray, more: np.ndarray) -> np.ndarray:
    """Add the pairs whose accounts are not anchors yet."""
    taken = np.isin(more[:, 0], anchors[:, 0]) | np.isin(more[:, 1], anchors[:, 1])
    return np.concatenate([anchors, more[~taken]])


def _too_few_seeds(task: Task, seeds: int) -> str:
    need = f"Training needs {FEWEST_SEEDS}, so the model is untrained" if seeds else "IFN-UIL needs at least 1"
    return (
        f"Known pairs between {task.a.name} and {task.b.name}: {seeds}. {need}. "
        "Add more with `linkctl ingest --seeds` or `linkctl confirm`."
    )
