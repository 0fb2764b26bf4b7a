"""One page on how far the links can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from linkctl.api.evaluate import check_request, choose_splits, read_truth, suited
from linkctl.api.tasks import choose_louvain, read_task
from linkctl.api.uiutdc import options_of
from linkctl.api.workspace import Workspace
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.writing import page_path, write_text
from linkctl.model.findings import Findings, GroupFindings, StoredRun
from linkctl.model.matching import Estimate, Task
from linkctl.model.methods import Method, linking_method
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.model.trials import FEWEST_JUDGED, REPEATS, REPORTED_METHODS, SEED_SHARE
from linkctl.pipeline.evaluation.claims import compared
from linkctl.pipeline.evaluation.findings import collect_findings, collect_group_findings
from linkctl.pipeline.evaluation.group_trials import (
    GroupSplit,
    GroupTrial,
    Tasks,
    draw_people,
    has_duplicates,
    known_people,
    run_group_trials,
    several,
)
from linkctl.pipeline.evaluation.trials import run_trials
from linkctl.pipeline.methods.context import Context
from linkctl.store.database import Store
from linkctl.store.known_pairs import known_pairs
from linkctl.store.registry import list_networks
from linkctl.store.runs import is_stale, list_runs
from linkctl.web.report.grade import Grade, grade
from linkctl.web.report.group_grade import grade_groups
from linkctl.web.report.page import group_page, report_page

REPORTED_DEPTH = 10


@dataclass(frozen=True, eq=False)
class Report:
    file: Path
    verdict: Grade
    findings: Findings | GroupFindings


def report(
    path: str | PathLike[str],
    truth: TableSource | None = None,
    methods: Sequence[str] | None = None,
    repeats: int = REPEATS,
    pair: tuple[str, str] | None = None,
    *,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Report:
    """Evaluate as `evaluate` does, and write a self-contained HTML page that names no account.

    The verdict is about UIUTDC with the options of its stored run. `methods` are shown beside it: by default, those
    that suit the data. With nothing to check against, the page gives what the run claims, and says so.
    """
    file, beside = page_path(path), check_request(methods, repeats)
    with (workspace or Workspace()).used_store(progress) as store:
        task = read_task(store, pair)
        options, stored = _stored_run(store, task)
        tasks, main = {(task.a.name, task.b.name): task}, linking_method(options)
        options = replace(options, duplicates=tuple(name for name in options.duplicates if name in task.ids))
        context = Context(replace(options, top=REPORTED_DEPTH), choose_louvain(store, progress)[0])
        truth, people = read_truth(tasks, truth, options.duplicates, progress)
        threshold = None if options.paper else options.threshold
        if people or has_duplicates(tasks, options.duplicates) or (truth is None and _has_too_few_seeds(task)):
            chosen = check_request([main, *beside] if people else [main], repeats)
            runs = run_group_trials([GroupSplit(tasks, people)], chosen, context, progress)
            checks = runs if people else _with_seeds_hidden(tasks, main, repeats, context, progress)
            used = compared(task, runs[0].found[task.a.name, task.b.name], options.profiles)
            groups = collect_group_findings(runs[0], checks, threshold, stored, used)
            write_text(group_page(groups, verdict := grade_groups(groups)), file)
            return Report(file, verdict, groups)
        splits = choose_splits(task, truth, (), repeats, progress)
        chosen = check_request([main, *(beside or suited(REPORTED_METHODS, task, splits))], repeats)
        trials = run_trials(task, splits, chosen, context, progress, guesses=True)
    findings = collect_findings(task, trials, threshold, truth is not None, stored)
    findings = replace(findings, compared=compared(task, trials[0].matches, options.profiles))
    write_text(report_page(findings, verdict := grade(findings)), file)
    return Report(file, verdict, findings)


def _has_too_few_seeds(task: Task) -> bool:
    """Profiles link without seeds, so hiding a few would say less than the run's own probabilities do."""
    return len(task.seeds) < (FEWEST_JUDGED if all(len(each.profiles.columns) for each in task.networks) else 2)


def _with_seeds_hidden(
    tasks: Tasks, method: Method, repeats: int, context: Context, progress: Progress
) -> list[GroupTrial]:
    if len(several(known_people(tasks))) < FEWEST_JUDGED:
        return []
    splits = draw_people(tasks, None, [SEED_SHARE], repeats, context.options.duplicates)
    return run_group_trials(splits, [method], context, progress)


def _stored_run(store: Store, task: Task) -> tuple[UiutdcOptions, StoredRun | None]:
    """The last UIUTDC run on these networks, and its options; else the default ones."""
    run = next((each for each in list_runs(store, (task.a.name, task.b.name)) if each.links is not None), None)
    if run is None:
        return UiutdcOptions(rounds=None), None
    stale = run.status != "finished" or is_stale(run, list_networks(store), known_pairs(store))
    options = options_of(run)
    insides = [] if task.is_inside else [name for name in options.duplicates if name in task.ids]
    links = (run.links or 0) + sum(each.links or 0 for name in insides for each in list_runs(store, (name, name)))
    return options, StoredRun(links, stale, Estimate(**run.estimate) if run.estimate else None, run.notes)
