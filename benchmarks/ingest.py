"""Time `linkctl ingest` beside LOAD CSV, on the same generated edge list.

    python benchmarks/ingest.py [--edges 2000000]

Each route gets a new managed database, started before its clock is. linkctl's time is the whole command's.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from linkctl.api.query import query
from linkctl.api.workspace import Workspace

# As Neo4j's manual advises: a constraint first, the nodes before the edges, and batches. It is even handed a list of
# the accounts and a file without repeats, so that it can use CREATE.
LOAD_CSV = (
    "CREATE CONSTRAINT FOR (account:Graph) REQUIRE account.id IS UNIQUE",
    """LOAD CSV WITH HEADERS FROM 'file:///accounts.csv' AS row
       CALL (row) { CREATE (:Account:Graph {network: 'graph', id: row.id}) } IN TRANSACTIONS OF 20000 ROWS""",
    """LOAD CSV WITH HEADERS FROM 'file:///graph.csv' AS row
       CALL (row) {
         MATCH (source:Graph {id: row.source}) MATCH (target:Graph {id: row.target})
         CREATE (source)-[:FOLLOWS]->(target)
       } IN TRANSACTIONS OF 20000 ROWS""",
)


def write_graph(folder: Path, edges: int) -> None:
    """Ten edges an account, in random order, with some accounts far more followed than others."""
    random, size = np.random.default_rng(0), edges // 10
    drawn = 2 * edges
    table = pd.DataFrame({"source": random.integers(size, size=drawn), "target": size * random.random(drawn) ** 2})
    table = table.astype("int64").query("source != target").drop_duplicates().head(edges)
    table.to_csv(folder / "graph.csv", index=False)
    pd.DataFrame({"id": np.unique(table)}).to_csv(folder / "accounts.csv", index=False)


def load_csv(folder: Path, workspace: Workspace) -> None:
    shutil.copytree(folder, workspace.server.files.root / "import", dirs_exist_ok=True)
    for statement in LOAD_CSV:
        query(statement, write=True, workspace=workspace)


def ingest(folder: Path, workspace: Workspace) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    command = [sys.executable, "-c", "from linkctl.cli.main import main; main()", "ingest", folder / "graph.csv"]
    subprocess.run(command, env=environment | {"LINKCTL_HOME": str(workspace.home)}, check=True, capture_output=True)


def transactions(folder: Path, workspace: Workspace) -> None:
    """As on a server of one's own. The importer needs an empty database, so one node keeps it out."""
    query("CREATE (:Other)", write=True, workspace=workspace)
    ingest(folder, workspace)


def timed(route: Callable[[Path, Workspace], None], folder: Path, edges: int) -> float:
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace.managed(home)
        workspace.server.start()
        try:
            start = time.perf_counter()
            route(folder, workspace)
            seconds = time.perf_counter() - start
            stored = query("MATCH ()-[edge:FOLLOWS]->() RETURN count(edge)", workspace=workspace).iat[0, 0]
        finally:
            workspace.server.stop()
    assert stored == edges, f"{route.__name__} stored {stored} of {edges} edges"
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--edges", type=int, default=2_000_000)
    edges = parser.parse_args().edges
    with tempfile.TemporaryDirectory() as folder:
        write_graph(Path(folder), edges)
        seconds = {}
        for route in (load_csv, transactions, ingest):
            seconds[route] = timed(route, Path(folder), edges)
            speed = seconds[load_csv] / seconds[route]
            print(f"{route.__name__:<14}{seconds[route]:7.1f} s  {speed:.1f} x LOAD CSV", flush=True)


if __name__ == "__main__":
    main()
