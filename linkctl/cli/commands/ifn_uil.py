"""`linkctl ifn-uil`."""

from typing import Annotated

import typer

from linkctl.cli.options import PairOption, TopOption, split_pair
from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json
from linkctl.cli.summary import count
from linkctl.model.ifn_options import IfnUilOptions

app = typer.Typer()


@app.command()
def ifn_uil(
    top: TopOption = IfnUilOptions.top,
    seeds_only: Annotated[
        bool, typer.Option("--seeds-only", help="Do not use confident inferred links as anchors.")
    ] = False,
    paper: Annotated[bool, typer.Option("--paper", help="Use the published model and score.")] = False,
    pair: PairOption = None,
    as_json: JsonOption = False,
) -> None:
    """Rank each account's likely partners with IFN-UIL, from the edges alone.

    Trains on all loaded networks together. Writes CANDIDATE pairs in place of its last run's, and no links.
    """
    options = IfnUilOptions(top, seeds_only, paper)
    from linkctl.api.ifn_uil import ifn_uil

    rankings = ifn_uil(options, split_pair(pair), progress=TerminalProgress())
    if as_json:
        show_json({"runs": [vars(each.run) | {"inferred_anchors": each.inferred_anchors} for each in rankings]})
        return
    for each in rankings:
        inferred = f" and {count(each.inferred_anchors, 'inferred link')}" if each.inferred_anchors else ""
        show(
            f"Ranked {' and '.join(each.networks)}: {count(len(each.candidates), 'candidate')} "
            f"from {count(each.run.seeds, 'known pair')}{inferred}."
        )
        for note in each.run.notes:
            show(note)
    if any(len(each.candidates) for each in rankings):
        choice = " --pair A,B" if len(rankings) > 1 or pair else ""
        show(f"To save them: linkctl export candidates candidates.csv --method ifn-uil{choice}")
