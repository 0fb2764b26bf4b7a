"""Copying a whole database, other people's data too, value by value. Deleted values are thus left behind."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from linkctl.cypher import statement
from linkctl.model.errors import LinkctlError
from linkctl.model.progress import SILENT, Progress
from linkctl.store.background import overlapping
from linkctl.store.database import Store, retried

ROWS = 5_000  # whole profiles, so fewer than in a load
_Batch = tuple[str | tuple[str, ...], list[list[Any]]]


@dataclass(frozen=True)
class Copied:
    nodes: int
    relationships: int


def copy_database(source: Store, target: Store, progress: Progress = SILENT) -> Copied:
    """`target` is empty, and nobody else uses either."""
    census = _census(source)
    copied = Copied(
        census.get(("node", ""), (0, 0))[0],
        sum(count for (kind, _), (count, _) in census.items() if kind == "relationship"),
    )
    moved: dict[str, str] = {}  # each node's element id in the target

    def copy_nodes(batch: _Batch) -> tuple[list[str], list[str]]:
        labels, (nodes, properties) = batch
        return nodes, _write(target, "copy/create_nodes", labels=labels, properties=properties)[0]["nodes"]

    def copy_relationships(batch: _Batch) -> int:
        kind, (a, b, properties) = batch
        ends = {"a": [moved[node] for node in a], "b": [moved[node] for node in b]}
        _write(target, "copy/create_relationships", type=kind, properties=properties, **ends)
        return len(a)

    with progress.bar("Copying the database", copied.nodes + copied.relationships) as advance:
        for old, new in overlapping(copy_nodes, _batches(source, "copy/nodes")):
            moved.update(zip(old, new, strict=True))
            advance(len(old))
        for count in overlapping(copy_relationships, _batches(source, "copy/relationships")):
            advance(count)
    _copy_schema(source, target)
    if _census(target) != census:
        raise LinkctlError("The copy differs from the database, so the database was left as it was.")
    return copied


def _census(store: Store) -> dict[tuple[str, str], tuple[int, int]]:
    rows = store.read(statement("copy/census"))
    return {(row["kind"], row["name"]): (row["count"], row["properties"]) for row in rows}


def _batches(store: Store, name: str) -> Iterator[_Batch]:
    """A statement's rows, in batches that have the same labels or type in their first column."""
    with store.session() as session:
        result = session.run(statement(name))
        while records := result.fetch(ROWS):
            groups = defaultdict(list)
            for kind, *values in records:
                groups[kind if isinstance(kind, str) else tuple(kind)].append(values)
            for kind, rows in groups.items():
                yield kind, [list(column) for column in zip(*rows, strict=True)]


@retried(safe_to_repeat=False)
def _write(store: Store, name: str, **parameters: Any) -> list[Any]:
    """Without the lease, whose node would be one more than the source has."""
    with store.session(write=True) as session:
        return list(session.run(statement(name), parameters))


def _copy_schema(source: Store, target: Store) -> None:
    for index in target.read(statement("copy/indexes")):  # a new database's own, which the source may lack
        target.ensure(statement("copy/drop_index"), name=index["name"])
    for row in source.read(statement("copy/indexes")) + source.read(statement("copy/constraints")):
        target.ensure(row["createStatement"])
    target.read(statement("copy/await_indexes"))
