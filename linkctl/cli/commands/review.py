"""`linkctl review`."""

import signal
import time
from contextlib import suppress
from typing import Annotated

import typer

from linkctl.cli.options import PairOption, split_pair
from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json, tell

app = typer.Typer()


@app.command()
def review(
    pair: PairOption = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes any free one.")] = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Only print the address.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Confirm and reject pairs on a local web page.

    It asks first about the pairs whose answers unlock the most, and can spot-check the links that were written.
    The page listens on this machine only, until you press Ctrl-C.
    """
    names = split_pair(pair)
    from linkctl.api.review import review

    # Like Ctrl-C, so that the answers that wait for a run's end are stored.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with review(names, port=port, open_browser=not no_open, progress=TerminalProgress()) as page:
        with suppress(KeyboardInterrupt):
            if as_json:
                show_json({"url": page.url, "networks": page.networks})
            else:
                show(f"Reviewing {' and '.join(page.networks)} at {page.url}")
            tell("Press Ctrl-C to stop.")
            while True:
                time.sleep(3600)
        tell("")
    tell(f"Confirmed {page.answers['yes']:,}, rejected {page.answers['no']:,}, skipped {page.answers['skip']:,}.")
