"""Run the job that `linkctl.toml` describes, and write that file from the last run."""

from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from linkctl.api.attach import attach
from linkctl.api.ingest import Ingested, ingest
from linkctl.api.last_run import note_output, read_last_run
from linkctl.api.link import Linked, link
from linkctl.api.query import Query
from linkctl.api.uiutdc import options_of
from linkctl.api.workspace import Workspace
from linkctl.loaders import job as jobs
from linkctl.loaders.job_file import checked_flags, job_text, read_job
from linkctl.loaders.writing import check_target, write_text, writer_for
from linkctl.model.errors import InputError
from linkctl.model.flags import JOB_FILE, Flags, as_flags, matching_options, split_pair
from linkctl.model.progress import SILENT, Progress
from linkctl.store.registry import NetworkInfo, list_networks, stored_name
from linkctl.store.runs import list_runs

HEADING = "# `linkctl link` runs this job. Each key is one of its flags, and paths are relative to this file.\n"

AllowLoss = bool | Callable[[str], bool]


@dataclass(frozen=True)
class SavedJob:
    file: Path
    text: str


def run_job(
    path: str | PathLike[str] = JOB_FILE,
    *,
    allow_loss: AllowLoss = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
    **overrides: Any,
) -> Linked:
    """Do what a bare `linkctl link` does beside this file: attach, load what has changed, link and export.

    `overrides` take the place of the file's keys, as in `threshold=0.8` or `accounts={"crm": "today.csv"}`.
    `allow_loss` is as in `ingest`.
    """
    workspace, job = workspace or Workspace(), jobs.overridden(read_job(Path(path)), checked_flags(overrides))
    load_job(job, allow_loss, workspace, progress)
    return link_job(job, workspace, progress)


def load_job(
    job: Flags, allow_loss: AllowLoss, workspace: Workspace, progress: Progress, dry_run: bool = False
) -> Ingested | None:
    """None if the job has no sources. They are all that there is of their networks, unless it says otherwise."""
    duplicates, replace, loads = matching_options(job).duplicates, job.get("replace", True), jobs.loads(job)
    if "out" in job:
        check_output(job["out"], loads)
    if replace and (twice := _added_up(loads)):
        raise InputError(f"Two loads give {twice}, so each would remove the other's. Keep one, or set replace = false.")
    if not dry_run:
        _attach_changed(job.get("attach", {}), workspace, progress)
    results = []
    for load in loads:
        networks = load.get("networks", {}) | {name: Query(text) for name, text in load.get("query", {}).items()}
        queried = {name: Query(text) for name, text in load.get("accounts-query", {}).items()}
        result = ingest(
            networks,
            Query(load["seeds-query"]) if "seeds-query" in load else load.get("seeds"),
            accounts=load.get("accounts", {}) | queried,
            things=load.get("things"),
            duplicates=duplicates,
            undirected=load.get("undirected", False),
            replace=replace,
            allow_loss=allow_loss,
            dry_run=dry_run,
            options=jobs.read_options(load),
            workspace=workspace,
            progress=progress,
        )
        results.append(result)
    seeds = next((each.seeds for each in reversed(results) if each.seeds), None)
    return Ingested([network for each in results for network in each.networks], seeds, dry_run) if results else None


def _attach_changed(tables: dict[str, Flags], workspace: Workspace, progress: Progress) -> None:
    """Attaching reads the whole network, which the run is about to do anyway."""
    networks: dict[str, NetworkInfo] = {}
    if tables and workspace.is_used():
        with workspace.store(progress) as store:
            networks = list_networks(store)
    for name, table in tables.items():
        info = networks.get(stored_name(name, networks))
        if not info or info.state != "ready" or _attach_table(info) != _tidied(table):
            attach(name, **table, workspace=workspace, progress=progress)
            progress.say(f"Attached :{table['label']} as {name}")


def _attach_table(info: NetworkInfo) -> Flags | None:
    return _tidied(asdict(info.attached) | {"undirected": info.undirected}) if info.attached else None


def _tidied(table: Flags) -> Flags:
    """Without defaults, and with sorted lists. No properties at all is not the default."""
    given = {key: value for key, value in table.items() if value or (key == "properties" and value is not None)}
    return {key: sorted({*value}) if isinstance(value, list | tuple) else value for key, value in given.items()}


def link_job(job: Flags, workspace: Workspace, progress: Progress) -> Linked:
    pair, out, full = split_pair(job.get("pair")), job.get("out"), job.get("full", False)
    linked = link(options=matching_options(job), pair=pair, out=out, full=full, workspace=workspace, progress=progress)
    note_output(workspace, out, pair)
    return linked


def check_output(out: str | Path, loads: Collection[Flags]) -> None:
    """Before any long work."""
    writer_for(out)
    files = [given for load in loads for key, _, given in jobs.sources(load) if key in jobs.FILE_KEYS]
    if str(out) != jobs.NO_FILE and Path(out).resolve() in [Path(file).resolve() for file in files]:
        raise InputError(f"--out would overwrite the input file {out}. Choose another name.")


def save_job(
    path: str | PathLike[str] = JOB_FILE,
    *,
    replace: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> SavedJob:
    """Write the job that repeats the last run: its sources, how they were read, its options and its output.

    It also lists the networks that are attached.
    A file that exists needs `replace`. A source that was no file or query, such as a frame, is left out with a warning.
    """
    workspace, file = workspace or Workspace(), Path(path)
    check_target(file)
    if file.exists() and not replace:
        raise InputError(f"{file} exists already. Add --replace to write it anew.")
    with workspace.used_store(progress) as store:
        networks, runs = list_networks(store), [run for run in list_runs(store) if run.links is not None]
    if not runs:
        raise InputError("Nothing has been linked yet. Run `linkctl link` with your files and options first.")
    last = read_last_run(workspace)
    loads = _repeatable(last.pop("ingest", []), networks, progress)
    job: Flags = loads[0] if len(loads) == 1 else {"ingest": loads}
    if twice := _added_up(loads):
        job["replace"] = False
        progress.warn(f"Several loads gave {twice}, so the job has replace = false: it adds, and never removes.")
    if any(stored_name(name, networks) not in networks for name in split_pair(last.get("pair")) or ()):
        del last["pair"]
    job |= jobs.changed_options(as_flags(asdict(options_of(max(runs, key=lambda run: run.at))))) | last
    job["attach"] = {name: _attach_table(info) for name, info in networks.items() if info.attached}
    text = HEADING + job_text(job, file.parent)
    write_text(text, file)
    return SavedJob(file, text)


def _repeatable(loads: list[Flags], networks: dict[str, NetworkInfo], progress: Progress) -> list[Flags]:
    """Without the networks that have been dropped, and the sources that cannot be read again. Seeds come last."""
    loaded = [name for name, info in networks.items() if not info.attached]
    kept, seeds, covered = [], [], set()
    for load in loads:
        staying = []
        for source in jobs.sources(load):
            _, name, given = source
            if name and stored_name(name, networks) not in loaded:
                continue
            covered.add(stored_name(name, networks))
            if given == jobs.NO_FILE:
                progress.warn(f"The job leaves out {_said(source)}, which did not come from a file.")
            elif name or load is loads[-1]:
                staying.append(source)
            else:
                seeds.append(jobs.only(load, [source]))
        kept += [jobs.only(load, staying)] if staying else []
    for name in (name for name in loaded if name not in covered):
        progress.warn(f"It is not known here how {name} was loaded, so the job links it as it is. Add its files.")
    return kept + seeds


def _added_up(loads: list[Flags]) -> str | None:
    """What several of the loads give, if anything."""
    first: dict[tuple[str, str], int] = {}
    for number, load in enumerate(loads):
        for source in jobs.sources(load):
            if first.setdefault(jobs.role(source), number) != number:
                return _said(source)
    return None


def _said(source: jobs.Source) -> str:
    key, name, _ = source
    return f"the {jobs.ROLES[key]}{f' of {name}' if name else ''}"
