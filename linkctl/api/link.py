"""The whole job in one call."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from linkctl.api.export import export
from linkctl.api.identities import save_people
from linkctl.api.ingest import Networks, ingest
from linkctl.api.last_run import note_output
from linkctl.api.query import Query
from linkctl.api.running import LinkResult, known_inside, run_stored
from linkctl.api.tables import identities_table, stacked, with_own_ids
from linkctl.api.tasks import choose_pairs, read_chained, with_stored_names
from linkctl.api.updates import Models
from linkctl.api.workspace import Workspace
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.writing import write_table, writer_for
from linkctl.model.allocator import release_memory
from linkctl.model.matching import Estimate
from linkctl.model.methods import linking_method
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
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
    with workspace.used_store(progress, write=True) as store, reading_known_once(store):
        options = with_stored_names(options, list_networks(store))
        pairs, method = choose_pairs(store, pair), linking_method(options)
        results = run_stored(store, pairs, method, options, progress, models=Models(workspace, options, full))
        release_memory()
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
