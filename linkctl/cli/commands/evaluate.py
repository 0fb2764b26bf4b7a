"""`linkctl evaluate`."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from linkctl.cli.options import PairOption, ProfileFlags, UiutdcFlags, expand_flags, split_pair
from linkctl.cli.output import JsonOption, TerminalProgress, show, show_json, show_table
from linkctl.cli.summary import count
from linkctl.cli.trials import MethodsOption, RepeatsOption, TruthOption, split_amounts, split_methods
from linkctl.model.errors import InputError
from linkctl.model.options import UiutdcOptions
from linkctl.model.trials import DEPTH, REPEATS

if TYPE_CHECKING:
    import pandas as pd

    from linkctl.api.evaluate import Evaluation

app = typer.Typer()

MEASURES = {
    **{f"hits@{n}": (f"P@{n}", ".3f") for n in (1, 10, 30, 50)},
    **{f"h@{n}": (f"H@{n}", ".3f") for n in (10, 30, 50, 100)},
    "mrr": ("MRR", ".3f"),
    "links": ("links", ",.0f"),
    "precision": ("precision", ".3f"),
    "strict_precision": ("strict precision", ".3f"),
    "recall": ("recall (Acc)", ".3f"),
    "calibration_error": ("calibration error", ".3f"),
    **{
        f"{key}_{measure}": (f"{title} {measure.replace('f1', 'F1')}", ".4f")
        for key, title in (("pairwise", "pairwise"), ("b3", "B-cubed"))
        for measure in ("precision", "recall", "f1")
    },
    "wrong_links": ("wrong links", ",.0f"),
    "expected_wrong_links": ("as the probabilities predict", ",.1f"),
    "seconds": ("seconds", ".1f"),
}


@app.command()
@expand_flags
def evaluate(
    *,
    truth: TruthOption = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score another tool's pairs or groups against --truth instead.")
    ] = None,
    methods: MethodsOption = None,
    seeds: Annotated[
        str,
        typer.Option(
            metavar="0.1,100", show_default=False, help="Shares or counts of the known pairs to use as seeds."
        ),
    ] = "",
    repeats: RepeatsOption = REPEATS,
    threshold: Annotated[
        float, typer.Option(metavar="P", help="Score the links at least this probable.")
    ] = UiutdcOptions.threshold,
    top: Annotated[int, typer.Option(metavar="N", help="How many candidates to rank for each account.")] = DEPTH,
    rounds: Annotated[int | None, typer.Option(metavar="N", help="UIUTDC's rounds. Default: as for `link`.")] = None,
    duplicates: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A person may have several accounts in this network.")
    ] = None,
    profiles: ProfileFlags,
    pair: PairOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure methods on known pairs that they do not see.

    Every account that is not a seed competes, and a tie counts against the true pair. It writes no links.
    """
    options = UiutdcFlags(threshold, top, duplicates).options(rounds, profiles)
    if predictions:
        if not truth or seeds or duplicates or methods is not None:
            raise InputError(
                "--predictions needs --truth FILE. It runs nothing, so it takes no --methods, --seeds or --duplicates."
            )
        return _show_predictions(truth, predictions, threshold, as_json)
    request = truth, split_methods(methods), split_amounts(seeds), repeats, options, split_pair(pair)
    from linkctl.api.evaluate import evaluate

    result = evaluate(*request, progress=TerminalProgress())
    if as_json:
        show_json(result)
        return
    for _, rows in result.summary.groupby("seeds", sort=False):
        # Hidden seeds are too few of the true pairs for the strict figure to mean much.
        _show_setup(result, rows if truth else rows.drop(columns="strict_precision", errors="ignore"))
    if "pairwise_recall" in result.summary:
        show(
            "Pairwise figures count pairs of accounts. B-cubed ones average over accounts, so large groups weigh less."
        )
        if not truth:
            show("Seeds do not say which other accounts their people have, so precision needs --truth FILE.")
        return
    show("Precision counts only the links with an account in a held-out pair.")
    if truth:
        show("Strict precision counts all others as wrong, which is exact if the truth lists every pair.")


def _show_predictions(truth: Path, predictions: Path, threshold: float, as_json: bool) -> None:
    from linkctl.api.predictions import evaluate_predictions

    result = evaluate_predictions(truth, predictions, threshold)
    if as_json:
        return show_json(result)
    show(f"{count(result.predicted_pairs, 'predicted pair')} against {count(result.true_pairs, 'true pair')}.")
    show(f"Counted as links: {result.linked_by}.\n")
    show_table(
        ["", predictions.name],
        ([MEASURES[key][0], _cell(result.scores, key)] for key in MEASURES if key in result.scores),
    )


def _show_setup(result: Evaluation, summary: pd.DataFrame) -> None:
    rows = summary.to_dict("records")
    setup = rows[0]
    spread = f"; mean ± standard deviation of {setup['repeats']} draws" if setup["repeats"] > 1 else ""
    if "pool_a" in setup:
        a, b = result.networks
        show(f"{count(setup['seeds'], 'seed')}, {count(setup['held_out'], 'pair')} held out{spread}")
        show(f"Pool: {setup['pool_a']:,} accounts of {a} against {setup['pool_b']:,} of {b}\n")
    else:
        show(
            f"People with several accounts: {setup['seeds']:,} given as seeds, {setup['held_out']:,} to find{spread}\n"
        )
    shown = [key for key in MEASURES if key in summary]
    show_table(
        ["", *(row["method"] for row in rows)],
        ([MEASURES[key][0], *(_cell(row, key) for row in rows)] for key in shown),
    )
    show()
    for row in rows:
        if row["links_per_round"]:
            show(f"{row['method']}, new links per round: {'  '.join(f'{n:,.0f}' for n in row['links_per_round'])}")
    trials = result.trials[result.trials["seeds"] == setup["seeds"]]
    for method, note in trials[["method", "notes"]].explode("notes").dropna().drop_duplicates().to_numpy():
        show(f"{method}: {note}")
    show()


def _cell(row: dict[Any, Any], key: str) -> str:
    mean, deviation, style = row[key], row.get(f"{key}_sd", math.nan), MEASURES[key][1]
    if math.isnan(mean):
        return "-"
    return f"{mean:{style}}" if math.isnan(deviation) else f"{mean:{style}} ± {deviation:{style}}"
