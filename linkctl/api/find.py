"""Who is this? Look up records that are not loaded, and write nothing."""

import threading
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from linkctl.api.find_index import Index, current_index
from linkctl.api.find_records import Asked
from linkctl.api.workspace import Workspace
from linkctl.loaders.networks import NetworkSource
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.writing import write_table, writer_for
from linkctl.model.errors import InputError
from linkctl.model.explanation import AccountRef
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.lookup.finder import Match
from linkctl.store.database import Store
from linkctl.store.identities import read_linked
from linkctl.store.lookup import Lookup, find_nodes

COLUMNS = {
    "record": "str",
    "rank": "int64",
    "network": "str",
    "id": "str",
    "name": "str",
    "identity": "str",
    "probability": "float64",
    "would_link": "bool",
    "reasons": "str",
}
_one_at_a_time = threading.Lock()  # the index is built piece by piece, as look-ups need it


def find(
    records: Mapping[str, object] | TableSource | None = None,
    /,
    *,
    network: str | None = None,
    neighbours: Iterable[object] | str = (),
    edges: NetworkSource | None = None,
    things: Mapping[str, object] | TableSource | None = None,
    top: int = 5,
    ignore: Collection[str] = (),
    out: str | Path | None = None,
    read_options: ReadOptions = DETECT,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
    **profile: object,
) -> pd.DataFrame:
    """The people that each record may be: a row for each of their accounts, with a probability and reasons.

    One record is given by keywords or a mapping of titles to values, with its `neighbours` (ids in `network`, or
    NETWORK:ID) and its `things` by kind. Many are given as a table, with tables of their `edges` and `things`.
    With `network`, they are taken for further accounts of that network. `ignore` names columns to leave out.
    The first call indexes the loaded networks, and later ones reuse that for as long as the data stays the same.
    """
    if top < 1:
        raise InputError(f"--top must be 1 or more, not {top}.")
    if out is not None:
        writer_for(out)
    asked = Asked.read(records, profile, neighbours, edges, things, ignore, read_options, progress)
    with (workspace or Workspace()).used_store(progress) as store:
        with _one_at_a_time:
            index = current_index(store, progress)
            for note in index.notes:
                progress.warn(note)
            resolved = asked.among(index.finder.loaded, network, progress)
            matches = index.finder.find(resolved, top, progress)
        table = _table(store, index, resolved.ids, matches)
    table.attrs["records"] = len(resolved.ids)
    if out is not None:
        write_table(table, out)
    return table


def _table(store: Store, index: Index, records: pd.Index, matches: list[Match]) -> pd.DataFrame:
    """Each account is read again, so one that was erased or deleted since it was indexed is never returned."""
    loaded, ids = index.finder.loaded, records.tolist()
    sides = {match.account: int(loaded.network[match.account]) for match in matches}
    refs = {n: AccountRef(loaded.names[side], loaded.ids[side][n - loaded.starts[side]]) for n, side in sides.items()}
    lookup = Lookup(store)
    found = lookup.accounts(ref for ref in refs.values() if ref.network in lookup.networks)
    names = {account.ref: account.ref.name for account in found}
    identities, rows = _identities(lookup, list(names)) if names else {}, []
    firsts: dict[tuple[int, int], AccountRef] = {}
    for match in (match for match in matches if refs[match.account] in names):
        ref, reasons = refs[match.account], [f"{words} ({weight:+.1f})" for words, weight in match.reasons.items()]
        first = firsts.setdefault((match.record, match.rank), ref)
        reasons = reasons or ([] if first is ref else [f"one person with {first}"])
        probability = float(np.round(match.probability, 6))
        would_link = match.rank == 1 and probability >= loaded.options.threshold
        described = names[ref], identities.get(ref), probability, would_link
        rows.append((ids[match.record], match.rank, ref.network, ref.id, *described, "; ".join(reasons)))
    columns = zip(*rows, strict=True) if rows else [()] * len(COLUMNS)
    return pd.DataFrame(
        {title: pd.Series(v, dtype=kind) for (title, kind), v in zip(COLUMNS.items(), columns, strict=True)}
    )


def _identities(lookup: Lookup, accounts: list[AccountRef]) -> dict[AccountRef, str | None]:
    addresses = [
        (node, name, account)
        for name in {each.network for each in accounts}
        for node, account in find_nodes(
            lookup.store, lookup.networks[name], [each.id for each in accounts if each.network == name]
        )
    ]
    found = read_linked(lookup.store, addresses)
    return dict(zip(map(AccountRef, found.network, found.id, strict=True), found.identity, strict=True))
