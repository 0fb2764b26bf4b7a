"""The user's own Cypher."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from neo4j import exceptions as faults
from neo4j import graph, spatial, time

from linkctl.model.errors import InputError
from linkctl.store.database import Store

_USERS_MISTAKES = ("Neo.ClientError.Statement.", "Neo.ClientError.Procedure.", "Neo.ClientError.Schema.")


def run_query(
    store: Store, cypher: str, write: bool = False, parameters: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """The rows as plain Python values, so that no integer is rounded. Without `write` the server refuses to write."""
    if not cypher.strip():
        raise InputError("The query is empty.")
    try:
        with store.session(write) as session:
            result = session.run(cypher, dict(parameters or {}))
            return pd.DataFrame([[_plain(value) for value in row] for row in result], None, result.keys(), object)
    except faults.ClientError as error:
        if not write and error.code.endswith(("AccessMode", "Forbidden", "NotALeader", "ReadOnlyDatabase")):
            raise InputError(
                "This query would change the database. To allow it, use `linkctl query --write`."
            ) from error
        if error.code.startswith(_USERS_MISTAKES):
            raise InputError(f"Neo4j refused the query: {error.message}") from error
        raise


def _plain(value: Any) -> Any:
    """A node or relationship becomes its properties, a path the list of both, and a time ISO text."""
    if isinstance(value, graph.Path):
        steps = [part for pair in zip(value.nodes, value.relationships, strict=False) for part in pair]
        return _plain([*steps, value.end_node])
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, time.Date | time.Time | time.DateTime | time.Duration):
        return value.iso_format()
    if isinstance(value, list | spatial.Point):
        return [_plain(item) for item in value]
    return list(value) if isinstance(value, bytes) else value
