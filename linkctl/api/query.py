"""Run Cypher."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from linkctl.api.workspace import Workspace
from linkctl.model.progress import SILENT, Progress
from linkctl.store.query import run_query


@dataclass(frozen=True)
class Query:
    """A read-only Cypher query whose rows are edges, profiles or seeds. It runs on the workspace's database."""

    cypher: str


def query(
    cypher: str,
    parameters: Mapping[str, Any] | None = None,
    *,
    write: bool = False,
    workspace: Workspace | None = None,
    progress: Progress = SILENT,
) -> pd.DataFrame:
    """Return a statement's rows. A node or relationship comes as a dict of its properties.

    Unless `write` is set, the server refuses any change.
    """
    with (workspace or Workspace()).store(progress) as store:
        return run_query(store, cypher, write, parameters)
