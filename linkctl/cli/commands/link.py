"""`linkctl link`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from linkctl.cli.commands.ingest import IngestFlags, report_lines
from linkctl.cli.options import PairOption, ProfileFlags, UiutdcFlags, by_flag, expand_flags, split_pair
from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json
from linkctl.cli.summary import show_linked
from linkctl.model.errors import InputError
from linkctl.model.flags import JOB_FILE

if TYPE_CHECKING:
    from linkctl.api.ingest import Ingested

app = typer.Typer()


@app.command()
@expand_flags
def link(
    *,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the links: .csv, .parquet, .jsonl or .xlsx.")
    ] = None,
    inputs: IngestFlags,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="How many rounds. Default: as many as help.")] = None,
    matching: UiutdcFlags,
    profiles: ProfileFlags,
    pair: PairOption = None,
    full: Annotated[
        bool,
        typer.Option("--full/--no-full", show_default=False, help="Start afresh, instead of updating the last run."),
    ] = False,
    no_job: Annotated[bool, typer.Option("--no-job", help=f"Ignore {JOB_FILE}.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be loaded, and stop.")] = False,
    as_json: JsonOption = False,
    context: typer.Context,
) -> None:
    """Do the whole job: load the files, link every two networks, group the accounts into people, and export.

    One network alone is searched for duplicates. Without files, it links the networks that are already loaded. After
    a small change, it updates the last run. If this folder has a linkctl.toml, that holds the sources and options, and
    a flag overrides it.
    """
    from linkctl.api.job import check_output, link_job, load_job
    from linkctl.api.workspace import Workspace
    from linkctl.loaders.job import ROLES, overridden, sources
    from linkctl.loaders.job_file import JOB_KEYS, read_job

    workspace, progress, load = Workspace(), TerminalProgress(), inputs.as_load()
    typed = by_flag({name: value for name, value in context.params.items() if _is_typed(context, name)})
    job = {key: value for key, value in typed.items() if key in JOB_KEYS and key not in ROLES}
    if Path(JOB_FILE).exists() and not no_job:
        if len(inputs.sources()["networks"]) > len(load.get("networks", {}) | load.get("query", {})):
            raise InputError("Two networks would have one name. Give each its own with NAME=FILE.")
        job = overridden(read_job(Path(JOB_FILE)), job | load)
        split_pair(job.get("pair"))
        progress.say(f"Running the job in {JOB_FILE}")
        loaded = load_job(job, inputs.allow_loss, workspace, progress, dry_run)
    else:
        duplicates, _ = matching.options(rounds, profiles).duplicates, split_pair(pair)
        if out:
            check_output(out, [load])
        loaded = inputs.run(workspace, progress, dry_run, duplicates) if dry_run or any(sources(load)) else None
    if dry_run:
        (show_json if as_json else _show_dry_run)(loaded)
        return
    if loaded:
        progress.say("\n".join(report_lines(loaded)))
    result, file = link_job(job, workspace, progress), job.get("out")
    if str(file) == "-":
        return
    show_linked(result, workspace, as_json, ingested=loaded, file=file)
    if not as_json:
        show(f"Wrote the links to {file}" if file else "To save the links: linkctl export links links.csv")
        show("To save one merged record for each person: linkctl export people people.csv")


def _is_typed(context: typer.Context, name: str) -> bool:
    """Even a flag that is given its default overrides the job."""
    source = context.get_parameter_source(name)
    return source is not None and source.name == "COMMANDLINE"


def _show_dry_run(loaded: Ingested | None) -> None:
    show("\n".join(report_lines(loaded)) if loaded else "Dry run: the job has no files to load.")
