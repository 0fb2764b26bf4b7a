"""`linkctl save-job`."""

from typing import Annotated

import typer

from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json

app = typer.Typer()


@app.command()
def save_job(
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it exists.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write linkctl.toml from the last run, so that a bare `linkctl link` repeats it."""
    from linkctl.api.job import save_job

    saved = save_job(replace=replace, progress=TerminalProgress())
    if as_json:
        show_json(saved)
    else:
        show(f"{saved.text}\nWrote that to {saved.file}. In this folder, `linkctl link` now runs it.")
