"""Things as nodes, with one USED relationship for all of an account's uses of a thing.

Every statement goes from the account to the thing, so a thing that a million accounts use costs no more than others.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, repeat

import numpy as np
import pandas as pd

from linkctl.cypher import statement
from linkctl.model.network import USE_DETAILS, USE_KEY, sorted_uses
from linkctl.model.progress import SILENT, Progress
from linkctl.store.batches import BATCH_ROWS, as_lists, even_loads
from linkctl.store.database import Row, Store
from linkctl.store.registry import NetworkInfo, all_layouts, list_networks

LISTS = dict(zip(USE_DETAILS, ("times", "lats", "lons"), strict=True))
LATEST_SECONDS = 1e11  # in the year 5138, so a larger number counts milliseconds
USES_PER_READ = 50_000
RELATIONSHIPS_PER_WRITE, USES_PER_WRITE = 10_000, 100_000
NO_USES = pd.DataFrame({"account": np.empty(0, np.int64), "kind": pd.array([], "str"), "thing": pd.array([], "str")})


@dataclass(frozen=True, eq=False)
class UseDifference:
    """Relationships, each with `account`, `kind` and `thing`. A stored one has its element id in `use`."""

    uses: pd.DataFrame  # the wanted ones. A relationship to write has the `count` of them from row `first` on
    added: pd.DataFrame
    changed: pd.DataFrame
    removed: pd.DataFrame  # here `account` is a position among the stored accounts
    uses_added: int = 0
    uses_removed: int = 0


def read_uses(store: Store, info: NetworkInfo, addresses: pd.DataFrame, addressed: bool = False) -> pd.DataFrame:
    """Like `Network.things`, with the index of `addresses` for `account`. `addressed` adds the column `use`."""
    parts = [_as_uses(found, addressed) for found in _read(store, info, addresses, info.dated_or_placed, addressed)]
    return sorted_uses(pd.concat(parts, ignore_index=True) if parts else NO_USES)


def compare_uses(stored: pd.DataFrame, wanted: pd.DataFrame | None, wanted_position: np.ndarray) -> UseDifference:
    """`stored` is from `read_uses` with addresses. `wanted_position` is that of each stored account, or -1."""
    uses = NO_USES if wanted is None else wanted
    new = _relationships(uses)
    if stored.empty:
        return UseDifference(uses, new, new[:0], new[:0], len(uses))
    moved = stored.assign(account=wanted_position[stored["account"]])
    old, match = _relationships(stored), matching_uses(moved, uses)
    old["use"] = stored["use"].array.take(old["first"])
    found = matching_uses(moved[USE_KEY].take(old["first"]), new[USE_KEY])
    is_new = np.ones(len(new), bool)
    is_new[found[found >= 0]] = False
    intact = np.logical_and.reduceat(match >= 0, old["first"].to_numpy())
    differs = (found >= 0) & ~(intact & (old["count"] == np.append(new["count"], 0)[found]))
    changed = new.take(found[differs]).assign(use=old["use"][differs].array)
    staying = int((match >= 0).sum())
    return UseDifference(uses, new[is_new], changed, old[found < 0], len(uses) - staying, len(stored) - staying)


def matching_uses(uses: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """The position of each use among `others`, or -1. Equal rows are paired one to one."""
    both = pd.concat([uses, others], ignore_index=True)
    titles = [title for title in (*USE_KEY, *USE_DETAILS) if title in both]
    groups = both.groupby(titles, sort=False, dropna=False).ngroup()
    sides = groups[: len(uses)], groups[len(uses) :]
    one, other = (side + side.groupby(side).cumcount() * len(both) for side in sides)
    return pd.Index(other).get_indexer(pd.Index(one))


def write_uses(
    store: Store, info: NetworkInfo, difference: UseDifference, addresses: pd.DataFrame, progress: Progress = SILENT
) -> None:
    """Update and add relationships. `addresses` are those of all the network's accounts."""
    title, uses = f"Writing things of {info.name}", difference.uses
    update, create = (statement(f"things/{verb}", network=info.layout) for verb in ("update", "create"))
    for batch in _even_writes(difference.changed, title, progress):
        values = as_lists(batch[["use", "kind", "thing"]]) | _properties(batch, uses)
        store.write(update, id=addresses["id"].take(batch["account"]).tolist(), **values)
    if len(difference.added):
        store.ensure(statement("things/create_constraint"))
    # By thing, so that the server looks each one up once.
    for batch in _even_writes(difference.added.sort_values(["kind", "thing"]), title, progress):
        starts = _starts(batch[["kind", "thing"]])
        values = as_lists(batch[["kind", "thing"]].take(starts)) | as_lists(addresses.take(batch["account"]))
        store.write(create, start=[*starts.tolist(), len(batch)], **values, **_properties(batch, uses))


def delete_uses(
    store: Store, info: NetworkInfo, removed: pd.DataFrame, addresses: pd.DataFrame, progress: Progress = SILENT
) -> None:
    """Remove relationships, and each thing that no account then has. `account` is in the index of `addresses`."""
    if removed.empty:
        return
    cypher = statement("things/delete", network=info.layout, any=all_layouts(store))
    for batch in _even_writes(removed, f"Removing things of {info.name}", progress):
        ids = addresses["id"].loc[batch["account"]].tolist()
        store.write(cypher, id=ids, **as_lists(batch[["use", "kind", "thing"]]))


def clear_uses(store: Store, info: NetworkInfo, addresses: pd.DataFrame) -> int:
    """Remove all that these accounts used, and return how many uses that was."""
    total = 0
    for found in _read(store, info, addresses, detailed=False, addressed=True):
        delete_uses(store, info, pd.DataFrame({key: found[key] for key in (*USE_KEY, "use", "count")}), addresses)
        total += sum(found["count"])
    return total


def tidy_things(store: Store, leaving: str) -> None:
    """When no network but the one that is `leaving` has things, nothing of them stays in the database."""
    if any(info.uses and not info.attached for name, info in list_networks(store).items() if name != leaving):
        return
    while store.write(statement("things/sweep"), limit=BATCH_ROWS)[0]["deleted"]:
        pass
    store.ensure(statement("things/drop_constraint"))


def _read(store: Store, info: NetworkInfo, addresses: pd.DataFrame, detailed: bool, addressed: bool) -> Iterator[Row]:
    if not (info.uses or info.thing_labels):
        return
    cypher = statement("things/read", network=info.layout)
    each = info.uses_per_relationship if detailed else 1
    for batch in even_loads(
        store, statement("things/degrees", network=info.layout), addresses, max(USES_PER_READ // each, 1)
    ):
        found = store.read(cypher, detailed=detailed, addressed=addressed, **as_lists(batch))[0]
        yield found | {"account": batch.index.to_numpy(np.int64)[np.array(found["account"], np.int64)]}


def _as_uses(found: Row, addressed: bool) -> pd.DataFrame:
    texts = {key: pd.array(found[key], "str") for key in ("kind", "thing", *["use"] * addressed)}
    counts = found["count"]
    uses = pd.DataFrame({"account": found["account"], **texts}).take(np.repeat(np.arange(len(counts)), counts))
    for title, lists in zip(USE_DETAILS, zip(*found["details"], strict=True), strict=False):
        if any(lists):
            padded = (values or repeat(np.nan, count) for values, count in zip(lists, counts, strict=True))
            uses[title] = (as_seconds if title == "time" else _as_numbers)([*chain.from_iterable(padded)])
    return uses


def as_seconds(times: list) -> np.ndarray:
    """Since 1970. Ours are that already. The user's are text: ISO dates, or Unix seconds or milliseconds."""
    if not isinstance(next((each for each in times if each is not None), None), str):
        return _as_numbers(times)
    texts = pd.Series(times, dtype="str")
    numbers = pd.to_numeric(texts.where(texts.str.len() > len("20240305")), errors="coerce").astype("float64")
    dates = pd.to_datetime(texts.where(numbers.isna()), format="ISO8601", utc=True, errors="coerce")
    seconds = (dates - pd.Timestamp(0, tz="UTC").as_unit("s")).dt.total_seconds()
    return numbers.mask(numbers > LATEST_SECONDS, numbers / 1000).fillna(seconds).to_numpy()


def _as_numbers(values: list) -> np.ndarray:
    return np.array(values, np.float64)


def _relationships(uses: pd.DataFrame) -> pd.DataFrame:
    first = _starts(uses[USE_KEY])
    return uses[USE_KEY].take(first).assign(first=first, count=np.diff(first, append=len(uses)))


def _starts(rows: pd.DataFrame) -> np.ndarray:
    """Where each run of equal rows begins."""
    differs = [np.asarray(column.array[1:] != column.array[:-1]) for _, column in rows.items()]
    return np.flatnonzero(np.append(len(rows) > 0, np.any(differs, axis=0)))


def _properties(batch: pd.DataFrame, uses: pd.DataFrame) -> Row:
    """A relationship's lists run side by side, with NaN for a use that lacks the value. One of only NaN is left out."""
    counts = batch["count"].to_numpy()
    ends = np.cumsum(counts)
    rows = np.repeat(batch["first"].to_numpy() - ends + counts, counts) + np.arange(ends[-1])
    properties: Row = {"count": counts.tolist()} | {name: [] for name in LISTS.values()}
    for title in uses.columns.intersection(USE_DETAILS):
        values = uses[title].to_numpy()[rows]
        filled, flat = np.logical_or.reduceat(~np.isnan(values), ends - counts), values.tolist()
        spans = zip((ends - counts).tolist(), ends.tolist(), filled.tolist(), strict=True)
        properties[LISTS[title]] = [flat[start:end] if has_any else None for start, end, has_any in spans]
    return properties


def _even_writes(relationships: pd.DataFrame, title: str, progress: Progress) -> Iterator[pd.DataFrame]:
    """Long lists take fewer relationships, so that a transaction stays the same size."""
    if relationships.empty:
        return
    load = np.maximum(relationships["count"].to_numpy(), USES_PER_WRITE // RELATIONSHIPS_PER_WRITE).cumsum()
    with progress.bar(title, len(relationships)) as advance:
        for _, batch in relationships.groupby((load - 1) // USES_PER_WRITE):
            yield batch
            advance(len(batch))
