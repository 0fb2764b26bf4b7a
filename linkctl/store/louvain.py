"""Louvain, run by Neo4j's Graph Data Science library.

A projection lives in the memory of one server, so on a cluster everything here goes to the leader.
"""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from uuid import uuid4

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp
from neo4j import exceptions as faults

from linkctl.cypher import statement
from linkctl.model.network import Network
from linkctl.store.background import in_background
from linkctl.store.database import Row, Store
from linkctl.store.digests import digest
from linkctl.store.gds import has_gds

# A writer's projections, and those of commands such as `evaluate`, which may be running beside a writer.
WRITER_PREFIX, READER_PREFIX = "linkctl_louvain_", "linkctl_trial_"
# For each level. On a large network the later sweeps take half of the time, and the next level makes up for them.
SWEEPS, FEWER_SWEEPS, MANY_ACCOUNTS = 10, 4, 50_000


def other_projections(store: Store) -> list[str]:
    """Other people's. They live in the server's memory, so a restart loses them."""
    return [row["name"] for row in store.ask_leader(statement("louvain/others"))] if has_gds(store) else []


def nearby_first(store: Store, name: str, size: int) -> np.ndarray:
    """A network's positions by community, if a run has found those. A transaction then rewrites fewer records."""
    levels = _kept_levels(store, name)
    return np.lexsort(levels.reshape(-1, size)) if size and len(levels) and not len(levels) % size else np.arange(size)


def _kept_levels(store: Store, name: str, edges: str | None = None) -> np.ndarray:
    kept = store.read(statement("louvain/kept"), name=name, edges=edges)
    return np.frombuffer(zlib.decompress(b64decode(kept[0]["levels"])) if kept else b"", "<i4")


class GdsLouvain:
    """A `Louvain`. It projects the network that it is handed, which need not be the stored one.

    The levels depend only on the edges, so a writer keeps them on the network's node for later runs.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._started: dict[Network, Future[np.ndarray]] = {}
        if store.lease:
            prefixes = {"writer": WRITER_PREFIX, "reader": READER_PREFIX}
            store.ask_leader(statement("louvain/drop_abandoned"), database=store.name, **prefixes)

    def start(self, network: Network) -> None:
        """Set the server working on a network that will be asked for."""
        self._started[network] = in_background(self._levels, network)

    @contextmanager
    def tidied(self) -> Iterator[None]:
        """Let all that was started end, and so drop its projection. After Ctrl-C the next run does that."""
        try:
            yield
        except Exception:
            wait(list(self._started.values()))
            raise
        wait(list(self._started.values()))

    def __call__(self, network: Network) -> np.ndarray:
        return self._started[network].result() if network in self._started else self._levels(network)

    def _levels(self, network: Network) -> np.ndarray:
        if not len(network.source):
            return np.zeros((1, network.size), np.int32)
        edges = digest(str(network.size), pd.DataFrame({"source": network.source, "target": network.target}))
        if len(kept := _kept_levels(self._store, network.name, edges)):
            return kept.reshape(-1, network.size).astype(np.int32)
        levels = self._run(network)
        if self._store.lease:
            text = b64encode(zlib.compress(levels.astype("<i4").tobytes(), 1)).decode()
            self._store.write(statement("louvain/keep"), name=network.name, edges=edges, levels=text)
        return levels

    def _run(self, network: Network) -> np.ndarray:
        name = (WRITER_PREFIX if self._store.lease else READER_PREFIX) + uuid4().hex
        sweeps = SWEEPS if network.size < MANY_ACCOUNTS else FEWER_SWEEPS
        drop = statement("louvain/drop"), {"name": name}
        project = statement("louvain/project"), {"name": name, **_neighbour_lists(network)}
        try:
            # It is dropped first too, in case this is a repeat after a broken connection.
            *_, (found,), _ = self._store.ask_leader_together(
                [drop, project, (statement("louvain/levels"), {"name": name, "sweeps": sweeps}), drop]
            )
        except faults.Neo4jError:
            with suppress(faults.Neo4jError, faults.DriverError):
                self._store.ask_leader_together([drop])
            raise
        projected = np.array(found["communities"], np.int64).T
        # An account without edges is a community of its own.
        levels = np.tile(projected.max() + 1 + np.arange(network.size), (len(projected), 1))
        levels[:, found["account"]] = projected
        return levels.astype(np.int32)


def _neighbour_lists(network: Network) -> Row:
    """Each edge once, from its smaller end."""
    edges = sp.triu(network.adjacency(), format="csr")
    texts = pa.LargeListArray.from_arrays(edges.indptr.astype(np.int64), pa.array(edges.indices).cast(pa.string()))
    source = np.flatnonzero(np.diff(edges.indptr))
    return {"source": source.tolist(), "neighbours": pc.binary_join(texts, ",").take(source).to_pylist()}
