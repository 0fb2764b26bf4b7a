"""From what the caller of `find` gives to records that an index can look up."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from os import PathLike

import numpy as np
import pandas as pd

from linkctl.loaders.networks import NetworkSource
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.records import as_texts, one_record, one_records_uses, read_records, read_ties, read_uses
from linkctl.loaders.report import Report, show, show_all
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.thing_columns import UNNAMED_KIND, kind_by_title
from linkctl.model.errors import InputError
from linkctl.model.network import sorted_uses
from linkctl.model.progress import Progress
from linkctl.model.titles import fold
from linkctl.pipeline.lookup.loaded import Loaded, Records
from linkctl.store.registry import no_such_network, stored_name


@dataclass(frozen=True, eq=False)
class Asked:
    """As it was given, with ids for accounts."""

    profiles: pd.DataFrame | None  # by id
    edges: pd.DataFrame | None  # `source` and `target`
    is_undirected: bool
    uses: pd.DataFrame | None
    is_one: bool  # the record was given by its values, and so are its neighbours

    @classmethod
    def read(
        cls,
        records: Mapping[str, object] | TableSource | None,
        profile: Mapping[str, object],
        neighbours: Iterable[object] | str,
        edges: NetworkSource | None,
        things: Mapping[str, object] | TableSource | None,
        ignore: Collection[str],
        options: ReadOptions,
        progress: Progress,
    ) -> Asked:
        records, neighbours = records.to_dict() if isinstance(records, pd.Series) else records, as_texts(neighbours)
        is_one = bool(isinstance(records, Mapping) or profile or neighbours or isinstance(things, Mapping))
        _check(records, is_one, edges, things)
        reports: list[Report] = []
        profiles, ties, is_undirected, uses = None, None, True, None
        if isinstance(records, Mapping) or is_one:
            profiles = one_record({**(records if isinstance(records, Mapping) else {}), **profile})
            ties = pd.DataFrame({"source": profiles.index[0], "target": neighbours}) if neighbours else None
        elif records is not None:
            profiles, report = read_records(records, options)
            reports, options = [report], ReadOptions(encoding=options.encoding)
        if edges is not None:
            ties, is_undirected, more = read_ties(edges, options)
            reports += more
        ids = pd.Index([], dtype="str") if profiles is None else profiles.index
        if isinstance(things, Mapping):
            uses = one_records_uses(ids[0], things)
        elif things is not None:
            has_id = not (is_one and isinstance(things, pd.DataFrame))
            uses, report = read_uses(things if has_id else things.assign(id=ids[0]), ids, options)  # type: ignore[union-attr]
            uses, reports = uses.assign(id=ids[0]) if is_one else uses, [*reports, report]
        for report in reports:
            for problem in [*report.warnings, *(f"left out {each}" for each in report.left_out)]:
                progress.warn(f"{report.origin}: {problem}")
        return cls(_without(profiles, ignore), ties, is_undirected, uses, is_one)

    def among(self, loaded: Loaded, network: str | None, progress: Progress) -> Records:
        if network is not None and stored_name(network, loaded.names) not in loaded.names:
            raise InputError(no_such_network(network, loaded.names))
        side = None if network is None else loaded.names.index(stored_name(network, loaded.names))
        profiles = pd.DataFrame(index=self._other_ids(loaded, side)) if self.profiles is None else self.profiles
        # A title such as "device" names a kind of thing, unless it is a loaded column's.
        kinds, columns = set().union(*loaded.kinds), {fold(t) for each in loaded.networks for t in each.profiles}
        titles = [title for title in profiles if fold(title) not in columns and _kind(title, kinds) in kinds]
        listed = [pd.DataFrame({"id": profiles.index, "kind": t, "thing": profiles[t].array}) for t in titles]
        uses = [*(each[each["thing"] != ""] for each in listed), *([] if self.uses is None else [self.uses])]
        things = _things(pd.concat(uses), profiles.index, kinds, progress) if uses else None
        edges = None if self.edges is None else self._neighbours(self.edges, profiles.index, loaded, side, progress)
        return Records(profiles.index, profiles.drop(columns=titles) if titles else profiles, edges, things, side)

    def _other_ids(self, loaded: Loaded, side: int | None) -> pd.Index:
        """With no table of records, they are those that have things, and the ends of edges that are not loaded."""
        ids = pd.Index([] if self.uses is None else self.uses["id"], dtype="str")
        if self.edges is not None:
            ends = pd.Index(self.edges.to_numpy().ravel(), dtype="str").unique()
            ids = ids.append(ends[_accounts(ends.tolist(), loaded, side) < 0])
        if ids.empty:
            raise InputError("Every id in the edges is a loaded account. Name the records to look up with --from FILE.")
        return ids.unique().rename(None)

    def _neighbours(
        self, edges: pd.DataFrame, records: pd.Index, loaded: Loaded, side: int | None, progress: Progress
    ) -> pd.DataFrame | None:
        ways = [edges] if self.is_one else [edges, edges[["target", "source"]]]
        record = np.concatenate([records.get_indexer(each.iloc[:, 0]) for each in ways])
        other = np.concatenate([each.iloc[:, 1].to_numpy(object) for each in ways])[record >= 0]
        is_out, record = (np.arange(len(record)) < len(edges))[record >= 0], record[record >= 0]
        account = _accounts(other.tolist(), loaded, side)
        names = loaded.names
        if (account < 0).all() and not len(record):
            raise InputError(f"No edge has one of the records, such as {show(records[0])}, at an end.")
        if (account < 0).all() and side is None and len(names) > 1 and ":" not in other[0]:
            raise InputError(
                f"Say whose ids the neighbours are: add --network, or write them as {names[0]}:{other[0]}."
            )
        if len(unknown := pd.unique(other[(account < 0) & (records.get_indexer(other) < 0)])):
            progress.warn(f"Left out the neighbours that are not loaded: {show_all(unknown)}")
        found = {
            "record": record,
            "account": account,
            "out": is_out | self.is_undirected,
            "in": ~is_out | self.is_undirected,
        }
        return pd.DataFrame({title: v[account >= 0] for title, v in found.items()}) if (account >= 0).any() else None


def _check(records: object, is_one: bool, edges: object, things: object) -> None:
    if not isinstance(records, Mapping | pd.DataFrame | str | PathLike | None):
        raise InputError(f"Give a mapping of titles to values, a frame or a path, not a {type(records).__name__}.")
    if is_one and not (isinstance(records, Mapping | None) and edges is None):
        raise InputError("Give either one record with its neighbours and things, or tables of many, but not both.")
    if not is_one and all(each is None for each in (records, edges, things)):
        raise InputError('Give something to look up, as in `linkctl find name="Ada Lane"` or `--from FILE`.')


def _accounts(ids: list[str], loaded: Loaded, side: int | None) -> np.ndarray:
    """Each id's account, or -1. It is one of the records' own network, or else NETWORK:ID."""
    found = np.full(len(ids), -1)
    side = 0 if len(loaded.names) == 1 else side
    names = {name: stored_name(name, loaded.names) for name in {each.partition(":")[0] for each in ids if ":" in each}}
    for n, name in enumerate(loaded.names):
        if name in names.values():
            named = [
                rest if names.get(start) == name else "" for start, _, rest in (each.partition(":") for each in ids)
            ]
            found = np.maximum(found, _places(named, loaded, n))
    own = found if side is None else _places(ids, loaded, side)
    return np.where(own >= 0, own, found)


def _places(ids: list[str], loaded: Loaded, side: int) -> np.ndarray:
    place = loaded.ids[side].get_indexer(pd.Index(ids, dtype=object))
    return np.where(place >= 0, place + loaded.starts[side], -1)


def _kind(title: str, kinds: Collection[str]) -> str:
    """The loaded kind that a title means, or else the title."""
    if title == UNNAMED_KIND and len(kinds) == 1:
        return next(iter(kinds))
    same = (kind for kind in sorted(kinds) if fold(kind) == fold(title) or kind == kind_by_title(title) != UNNAMED_KIND)
    return title if title in kinds else next(same, title)


def _things(uses: pd.DataFrame, records: pd.Index, kinds: Collection[str], progress: Progress) -> pd.DataFrame | None:
    meant = {title: _kind(title, kinds) for title in uses["kind"].unique()}
    for title in (title for title, kind in meant.items() if kind not in kinds):
        loaded = f"The loaded kinds are {show_all(sorted(kinds))}." if kinds else "No things are loaded."
        raise InputError(f"No loaded network has things of the kind {show(title)}. {loaded}")
    account = records.get_indexer(uses["id"])
    if len(strangers := uses.loc[account < 0, "id"].unique()):
        progress.warn(f"Left out the things of ids that are not among the records: {show_all(strangers)}")
    uses = uses.drop(columns="id").assign(account=account, kind=uses["kind"].map(meant))[account >= 0]
    return sorted_uses(uses) if len(uses) else None


def _without(profiles: pd.DataFrame | None, titles: Collection[str]) -> pd.DataFrame | None:
    ignored = {fold(title) for title in ([titles] if isinstance(titles, str) else titles)}
    if profiles is None or not ignored:
        return profiles
    return profiles[[title for title in profiles if fold(title) not in ignored]]
