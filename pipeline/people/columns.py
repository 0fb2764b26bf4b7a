"""Profile options among many networks, where a column that an option names may be in only some of them."""

from dataclasses import replace

from linkctl.model.errors import InputError
from linkctl.model.matching import Task
from linkctl.model.options import ProfileOptions
from linkctl.pipeline.people.passes import Pair
from linkctl.pipeline.profiles.columns import shared_columns


def options_by_pair(tasks: dict[Pair, Task], options: ProfileOptions) -> dict[Pair, ProfileOptions]:
    """Each pair of networks gets the options that fit it. One that fits no pair is refused."""
    fitted = dict.fromkeys(tasks, replace(options, pair=(), ignore=(), key=None))
    for titles in options.pair:
        fitted = _added(tasks, fitted, {pair: replace(it, pair=(*it.pair, titles)) for pair, it in fitted.items()})
    for title in options.ignore:
        fitted = _added(tasks, fitted, {pair: replace(it, ignore=(*it.ignore, title)) for pair, it in fitted.items()})
    if options.key is not None:
        fitted = _added(tasks, fitted, {pair: replace(it, key=options.key) for pair, it in fitted.items()})
    return fitted


def _added(
    tasks: dict[Pair, Task], before: dict[Pair, ProfileOptions], tried: dict[Pair, ProfileOptions]
) -> dict[Pair, ProfileOptions]:
    refusals = {}
    for pair, task in tasks.items():
        try:
            shared_columns(task, tried[pair])
        except InputError as error:
            refusals[pair] = error
    if len(refusals) == len(tasks):
        raise next(iter(refusals.values()))
    return tried | {pair: before[pair] for pair in refusals}
