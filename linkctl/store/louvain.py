"""Louvain, run by Neo4j's Graph Data Science library."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING
from uuid import uuid4

import numpy as np
import scipy.sparse as sp
from neo4j import exceptions as faults

from linkctl.cypher import statement
from linkctl.model.network import Network
from linkctl.store.database import Store

if TYPE_CHECKING:
    from graphdatascience import GraphDataScience

PROJECTION_PREFIX = "linkctl_louvain_"


def has_gds(store: Store) -> bool:
    return bool(store.read(statement("louvain/available")))


class GdsLouvain:
    """A `Louvain`. It projects the network that it is handed, which need not be the stored one."""

    def __init__(self, store: Store) -> None:
        self._store = store
        if store.lease:  # no other run can be going, so any projection of ours was left by one that was killed
            database = store.connection.database.lower()
            store.ensure(statement("louvain/drop_abandoned"), prefix=PROJECTION_PREFIX, database=database)

    @cached_property
    def _gds(self) -> "GraphDataScience":
        from graphdatascience import GraphDataScience

        database = self._store.connection.database
        return GraphDataScience(self._store.driver, aura_ds=False, database=database, arrow=False, show_progress=False)

    def __call__(self, network: Network) -> np.ndarray:
        if not len(network.source):
            return np.zeros((1, network.size), np.int64)
        edges = sp.triu(network.adjacency(), format="csr")
        neighbours = [row.tolist() for row in np.split(edges.indices, edges.indptr[1:-1])]
        name = PROJECTION_PREFIX + uuid4().hex
        gds = self._gds
        try:
            graph = gds.graph.project.cypher(statement("louvain/project"), name=name, neighbours=neighbours).graph
            # More threads are slower here, and give a different answer each time.
            found = gds.louvain.stream(graph, include_intermediate_communities=True, concurrency=1, log_progress=False)
        finally:
            with suppress(faults.DriverError):  # the server is gone, and the projection with it
                gds.graph.drop(name, fail_if_missing=False)
        projected = np.array(found["intermediateCommunityIds"].tolist(), np.int64).T
        # An account without edges is a community of its own.
        levels = np.tile(projected.max() + 1 + np.arange(network.size), (len(projected), 1))
        levels[:, found["nodeId"].to_numpy()] = projected
        return levels
