"""The whole job in one call, with a database or without one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import combinations
from pathlib import Path

import pandas as pd

from linkctl.api.export import export
from linkctl.api.frames import read_frames
from linkctl.api.identities import save_people
from linkctl.api.ingest import Networks, Query, ingest
from linkctl.api.last_run import as_load, note_load, note_output
from linkctl.api.people import people_table
from linkctl.api.running import LinkResult, describe, known_inside, run_stored
from linkctl.api.tables import accounts_table, identities_table, stacked, with_own_ids
from linkctl.api.tasks import build_task, choose_pairs, read_chained, with_stored_names
from linkctl.api.updates import Models
from linkctl.api.workspace import Workspace
from linkctl.loaders.networks import NetworkSource
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.things import ThingsSource
from linkctl.loaders.writing import write_table, writer_for
from linkctl.model.duplicates import check_second_columns
from linkctl.model.matching import Estimate
from linkctl.model.methods import Method, linking_method, method_named
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline import engine
from linkctl.pipeline.decision.closure import group
from linkctl.pipeline.decision.identities import name_people
from linkctl.pipeline.methods.context import Context, EvidenceMaker
from linkctl.pipeline.multi_network.linking import all_links
from linkctl.store.known import known_duplicates
from linkctl.store.known_pairs import reading_known_once
from linkctl.store.registry import list_networks

AS_MANY_AS_HELP = UiutdcOptions(rounds=None)


@dataclass(frozen=True, eq=False)
class Linked:
    """The tables of pairs have one column per network, named after it and missing where a row has no account there.

    The second account of a pair inside a network is in the column NAME_duplicate.
    """

    pairs: list[LinkResult]  # one for every two networks, and then one inside each that has duplicates or was searched
    accounts: pd.DataFrame  # `network`, `id` and `identity`: a row for each account
    merges: int = 0  # of identities that were stored before
    splits: int = 0
    # The inferred links that came, went or changed, with `change`, `before` and `probability`. None in a first run.
    changes: pd.DataFrame | None = None
    _merge: Callable[..., pd.DataFrame] = field(kw_only=True, repr=False)

    def people(
        self, *, prefer: str | Sequence[str] = (), newest: str | Sequence[str] = (), details: bool = False
    ) -> pd.DataFrame:
        """One merged record for each person, as `export` makes them. After `link`, it reads the database."""
        return self._merge(prefer=prefer, newest=newest, details=details)

    @cached_property
    def identities(self) -> pd.DataFrame:
        """A row for each person, with `identity`. One who has several accounts in a network has several rows."""
        return identities_table(self.accounts)

    @property
    def only_pair(self) -> LinkResult | None:
        """The result between the networks if there are two, or inside the network if there is one."""
        return self.pairs[0] if all(pair.is_inside for pair in self.pairs[1:]) else None

    @property
    def links(self) -> pd.DataFrame:
        """With `probability` and `origin`. The known pairs are among them."""
        return stacked([pair.links for pair in self.pairs])

    @property
    def candidates(self) -> pd.DataFrame:
        return stacked([pair.candidates for pair in self.pairs])

    @property
    def estimate(self) -> Estimate | None:
        """For one or two networks. With more, each of `pairs` has its own."""
        return self.only_pair.estimate if self.only_pair else None


def link(
    networks: Networks = (),
    seeds: TableSource | Query | None = None,
    *,
    accounts: Mapping[str, TableSource | Query] | None = None,
    things: Mapping[str, TableSource | Query | Sequence[TableSource | Query]] | None = None,
    undirected: bool = False,
    replace: bool = False,
    allow_loss: bool | Callable[[str], bool] = False,
    read_options: ReadOptions = DETECT,
    options: UiutdcOptions = AS_MANY_AS_HELP,
    pair: tuple[str, str] | None = None,
    out: str | Path | None = None,
    full: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> Linked:
    """Load what is given, as `ingest` does, link with UIUTDC, group the accounts, and write the links to `out`.

    It links every two networks, unless `pair` picks two. A network that is alone is searched for duplicates, as are
    those in `options.duplicates`. By default it runs as many rounds as help.
    Options of your own keep that with `rounds=None`. It updates the last run with these options, unless `full`.
    """
    workspace = workspace or Workspace()
    if out is not None:
        writer_for(out)
    networks = list(networks) if isinstance(networks, Iterator) else networks  # they are gone through twice
    if networks or accounts or things or seeds is not None:
        ingest(
            networks,
            seeds,
            accounts=accounts,
            things=things,
            duplicates=options.duplicates,
            undirected=undirected,
            replace=replace,
            allow_loss=allow_loss,
            options=read_options,
            workspace=workspace,
            progress=progress,
        )
        note_load(workspace, as_load(networks, seeds, accounts, things, undirected, read_options), replace)
    with workspace.used_store(progress, write=True) as store, reading_known_once(store):
        options = with_stored_names(options, list_networks(store))
        method, models = linking_method(options), Models(workspace, options, full)
        results = run_stored(store, choose_pairs(store, pair), method, options, progress, models=models)
        results += known_inside(read_chained(store), results)
        people = save_people(store, progress)
        everyone = with_own_ids(people.table(), list_networks(store))
    merges, splits = (sum(change[0] == kind for change in people.changes) for kind in ("merge", "split"))
    changes = [each.changes for each in results if each.changes is not None]
    merge = partial(export, "people", workspace=workspace)
    result = Linked(results, everyone, merges, splits, stacked(changes) if changes else None, _merge=merge)
    if out is not None:
        write_table(result.links, out)
        note_output(workspace, out, pair)
    return result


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
    tasks = {(a.name, b.name): build_task(a, b, known) for a, b in list(combinations(read, 2)) or [(read[0], read[0])]}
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
