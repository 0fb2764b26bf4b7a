"""Frames go to the server in batches, as one list per column: the form that it unpacks fastest.

Commands that need no frame use this module too, so it loads no array library until one is needed.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from linkctl.cypher import statement
from linkctl.model.progress import SILENT, Progress
from linkctl.store.background import overlapping
from linkctl.store.database import Row, Store

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

BATCH_ROWS = 20_000  # fits a 256 MB heap
OVERLAPPING_ROWS = BATCH_ROWS // 2  # for each of two transactions at a time
STRETCHES = 8  # scattered batches come from so many parts of a table in turn
ADDRESS_COST = 2  # sending an account takes as much of the server's heap as gathering this many relationships

Step = tuple[str, Row]  # a statement and its parameters


def as_lists(frame: pd.DataFrame) -> dict[str, list[Any]]:
    """One list per column, with None for what is missing."""
    return {
        str(title): (column.astype(object).where(column.notna(), None) if column.hasnans else column).tolist()
        for title, column in frame.items()
    }


def as_columns(titles: Sequence[str], rows: Collection[Sequence[Any]]) -> dict[str, list[Any]]:
    """The same for plain rows."""
    return {title: [row[n] for row in rows] for n, title in enumerate(titles)}


def batches[Rows: (pd.DataFrame, list)](
    frame: Rows, title: str = "", progress: Progress = SILENT, rows: int = 0, scattered: bool = False
) -> Iterator[Rows]:
    """If `scattered`, each lies far from the one before it, so that the two seldom need the same locks."""
    if not len(frame):
        return
    rows = rows or BATCH_ROWS
    starts = range(0, len(frame), rows)
    stride = len(starts) // STRETCHES + 1 if scattered else 1
    with progress.bar(title, len(frame)) as advance:
        for start in chain.from_iterable(starts[first::stride] for first in range(stride)):
            batch = frame[start : start + rows]
            yield batch
            advance(len(batch))


def even_loads(store: Store, counting: str, addresses: pd.DataFrame, most: int) -> list[pd.DataFrame]:
    """The accounts that have relationships, in parts with about `most` of them. The statement `counting` says which."""
    import numpy as np

    degrees = []
    for batch in batches(addresses[["node"]]):
        degrees += store.read(counting, **as_lists(batch))[0]["degree"]
    degree = np.array(degrees, np.int64)
    load = np.cumsum(degree[degree > 0] + ADDRESS_COST)
    return [part for _, part in addresses[degree > 0].groupby(load // most)]


def write_batches(
    store: Store, cypher: str, frame: pd.DataFrame, title: str = "", progress: Progress = SILENT, /, **parameters: Any
) -> list[Row]:
    """Run a statement on each batch, in a transaction each, and return all the rows that it gave."""
    steps = ([(cypher, parameters | as_lists(batch))] for batch in batches(frame, title, progress))
    return [row for (rows,) in overlapping(store.write_together, steps) for row in rows]


def write_each(store: Store, transactions: Iterable[list[Step]]) -> None:
    """Two at a time, so they must not depend on each other."""
    list(overlapping(store.write_together, transactions))


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each run of equal positions begins, and where the last one ends."""
    import numpy as np

    return np.flatnonzero(np.diff(values, prepend=-1, append=-1))


def retiring(label: str, keys: list[str], values: list[str]) -> tuple[str, Row]:
    """The statement that deletes the bookkeeping nodes that have one of the values under one of the keys."""
    return statement("store/retire", Label=label), {"keys": keys, "values": values}


def delete_all(store: Store, statements: list[str], parameters: Row) -> int:
    """Repeat statements that each delete at most `$limit` relationships, as one node may have millions."""
    total, deleted = 0, [OVERLAPPING_ROWS]
    while OVERLAPPING_ROWS in deleted:
        results = store.write_together([(each, parameters | {"limit": OVERLAPPING_ROWS}) for each in statements])
        deleted = [row["deleted"] for rows in results for row in rows]
        total += sum(deleted)
    return total
