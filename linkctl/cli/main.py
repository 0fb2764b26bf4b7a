"""The entry point: finds the commands, and turns errors into one message and an exit code."""

import gc
import importlib
import pkgutil
import sys
from typing import Annotated

import typer

from linkctl.cli import commands
from linkctl.cli.output import prepare_streams, show, tell
from linkctl.model.errors import LinkctlError

# In the order that a user meets them. A module that is not named here comes last.
HELP_ORDER = (
    *("demo", "link", "save_job", "ingest", "attach", "uiutdc", "ifn_uil", "export", "evaluate", "report"),
    *("find", "explain", "decisions", "review", "browse", "status", "query", "drop"),
)
MODULES = {"confirm": "decisions", "reject": "decisions"}  # of the commands that share one
GARBAGE_THRESHOLD = 100_000  # Python's own, 700, has it search the lists of a large network again and again


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        show(f"linkctl {version('linkctl')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find the accounts that belong to the same person across networks. Start with `linkctl demo`."""


def build_app(command: str = "") -> typer.Typer:
    """With only the module that holds `command`, if one does, since the others take time to load."""
    app = typer.Typer(
        name="linkctl",
        callback=_root,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # they would print local variables, passwords among them
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )
    found = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    if (wanted := MODULES.get(command, command)) in found:
        found = [wanted]
    for name in [name for name in HELP_ORDER if name in found] + [name for name in found if name not in HELP_ORDER]:
        app.add_typer(importlib.import_module(f"{commands.__name__}.{name}").app)
    return app


def main() -> None:
    """Typer itself ends quietly on Ctrl-C (130) and on a closed pipe."""
    prepare_streams()
    gc.set_threshold(GARBAGE_THRESHOLD)
    try:
        build_app(*sys.argv[1:2])()
    except (LinkctlError, OSError) as error:
        tell(f"Error: {error}")
        sys.exit(error.exit_code if isinstance(error, LinkctlError) else 1)
    except MemoryError:
        tell("Error: this machine ran out of memory.")
        sys.exit(1)
    finally:
        if "torch" not in sys.modules:  # its Triton would report what is left as a leak
            gc.freeze()  # spares Python its last search for garbage
