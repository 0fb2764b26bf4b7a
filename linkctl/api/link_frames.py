"""Linking in memory, with no database."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from linkctl.api.frames import read_frames
from linkctl.api.link import AS_MANY_AS_HELP, Linked
from linkctl.api.people import people_table
from linkctl.api.running import describe, known_inside
from linkctl.api.tables import accounts_table
from linkctl.api.tasks import build_tasks, with_stored_names
from linkctl.loaders.networks import NetworkSource
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.things import ThingsSource
from linkctl.model.duplicates import check_second_columns
from linkctl.model.methods import Method, linking_method, method_named
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline import engine
from linkctl.pipeline.decision.closure import group
from linkctl.pipeline.decision.identities import name_people
from linkctl.pipeline.methods.context import Context, EvidenceMaker
from linkctl.pipeline.multi_network.linking import all_links
from linkctl.store.known import known_duplicates


def link_frames(
    networks: Mapping[str, NetworkSource] | None = None,
    seeds: TableSource | None = None,
    *,
    accounts: Mapping[str, TableSource] | None = None,
    things: Mapping[str, ThingsSource] | None = None,
    undirected: bool = False,
    read_options: ReadOptions = DETECT,
    options: UiutdcOptions = AS_MANY_AS_HELP,
    method: str | Method | None = None,
    evidence: Sequence[EvidenceMaker] = (),
    progress: Progress = SILENT,
) -> Linked:
    """Link networks in memory, with no database. Each is a frame of edges, a networkx graph or a path.

    `seeds` has a column of ids for each network, and `accounts` and `things` hold tables by network name. One network
    alone is searched for duplicates. `method` is a name or your own `Method`, and `evidence` lists your own kinds of
    `Evidence` for the default method to learn from.
    """
    read, known = read_frames(
        networks or {},
        seeds,
        accounts or {},
        undirected,
        read_options,
        progress,
        things=things,
        duplicates=options.duplicates,
    )
    names = [each.name for each in read]
    options = with_stored_names(options, names)
    searched = names if len(names) == 1 else options.duplicates
    check_second_columns(searched, names)
    tasks = build_tasks(read, known)
    chosen = method_named(method or linking_method(options))
    chosen.check_duplicates(options.duplicates)
    found = engine.run(tasks, chosen, Context(options, progress=progress, evidence=evidence))
    tasks = engine.with_insides(tasks, {*searched, *known_duplicates(known)})
    network, links = all_links(tasks, {pair: matches.links for pair, matches in found.items()})
    everyone = pd.concat([pd.DataFrame({"network": each.name, "id": each.ids}) for each in read], ignore_index=True)
    person = group(network, links, [names.index(a) for a, b in tasks if a == b])
    everyone["identity"] = name_people(everyone["network"].tolist(), everyone["id"].tolist(), person.tolist())
    results = [describe(tasks[pair], found[pair], known, searched) for pair in found]
    merge = partial(people_table, read, everyone, options.profiles)
    return Linked(results + known_inside(known, results), accounts_table(everyone), _merge=merge)
