"""Time every command and its API call, with peak memory, and any peers in the same run.

A case is a generated shape, or a folder with a.csv, b.csv, seeds.csv, truth.csv and any a_accounts.csv and
b_accounts.csv. Each route gets a new managed database, started before any clock is, and takes the steps in order.
A command's time is the whole process's. A call's time leaves out starting Python and importing its module.
Memory is the largest resident size seen, sampled twenty times a second.

    python benchmarks/speed.py --cases small hub --steps uiutdc status
    python benchmarks/speed.py --cases TASK --steps uiutdc --routes command --peer 'python matcher.py {task} {out}'
    python benchmarks/speed.py --cases TASK --steps link drop --routes command --against OLD_CHECKOUT
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import psutil
from harness import show
from shapes import SHAPES, write_task

from linkctl.server.managed import ManagedServer

LINKCTL = [sys.executable, "-c", "from linkctl.cli.main import main; main()"]
TIMED_CALL = """
import sys, time
from linkctl.api.{module} import *
from linkctl.model.options import UiutdcOptions
start = time.perf_counter()
{call}
print(time.perf_counter() - start)
"""
SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Step:
    """`{a}` = `{b}` and `{c}` = `{d}` are true pairs, `{task}` is the case's folder, `{profiles}` its profile files."""

    command: str
    module: str
    call: str


def writing(cypher: str) -> Step:
    return Step(f"query --write '{cypher}'", "query", f"query('{cypher}', write=True)")


INGEST = "ingest([{task} + '/a.csv', {task} + '/b.csv'], {task} + '/seeds.csv', accounts={profiles})"
STEPS = {
    "ingest": Step("ingest {task}/a.csv {task}/b.csv --seeds {task}/seeds.csv {profiles}", "ingest", INGEST),
    "uiutdc": Step("uiutdc --top 1", "uiutdc", "uiutdc(UiutdcOptions(top=1))"),
    "uiutdc-again": Step("uiutdc --top 1", "uiutdc", "uiutdc(UiutdcOptions(top=1))"),
    "status": Step("status", "status", "status()"),
    "explain": Step("explain {a}", "explain", "explain({a})"),
    "export-links": Step("export links links.csv", "export", "export('links', 'links.csv')"),
    "export-candidates": Step("export candidates all.csv", "export", "export('candidates', 'all.csv')"),
    "query": Step("query 'MATCH (n:Account) RETURN count(n)'", "query", "query('MATCH (n:Account) RETURN count(n)')"),
    "browse": Step("browse --no-open", "browse", "browse()"),
    "confirm": Step("confirm {a} {b}", "decisions", "confirm({a}, {b})"),
    "confirm-undo": Step("confirm {a} {b} --undo", "decisions", "confirm({a}, {b}, undo=True)"),
    "reject": Step("reject {a} {b}", "decisions", "reject({a}, {b})"),
    "decisions": Step("decisions", "decisions", "decisions()"),
    "link": Step("link", "link", "link()"),
    "confirm-another": Step("confirm {c} {d}", "decisions", "confirm({c}, {d})"),
    "link-after-decision": Step("link", "link", "link()"),
    "ingest-new-edges": Step("ingest a=new-edges.csv", "ingest", "ingest([('a', 'new-edges.csv')])"),
    "link-after-edges": Step("link", "link", "link()"),
    "status-linked": Step("status", "status", "status()"),
    "explain-linked": Step("explain {a}", "explain", "explain({a})"),
    "status-again": Step("status", "status", "status()"),
    "explain-again": Step("explain {c}", "explain", "explain({c})"),
    "confirm-again": Step("confirm {a} {b}", "decisions", "confirm({a}, {b})"),
    "find": Step("find --neighbour {a} --neighbour {c}", "find", "find(neighbours=[{a}, {c}])"),
    "export-people": Step("export people merged.csv", "export", "export('people', 'merged.csv')"),
    "export-history": Step("export history history.csv", "export", "export('history', 'history.csv')"),
    "save-job": Step("save-job", "job", "save_job()"),
    "export-identities": Step("export identities people.csv", "export", "export('identities', 'people.csv')"),
    "ifn-uil": Step("ifn-uil", "ifn_uil", "ifn_uil()"),
    "evaluate": Step("evaluate --methods uiutdc --repeats 1", "evaluate", "evaluate(methods=['uiutdc'], repeats=1)"),
    "report": Step("report page.html --repeats 1", "report", "report('page.html', repeats=1)"),
    "audit": Step("audit {task}/a.csv", "audit", "audit({task} + '/a.csv')"),
    "erase": Step("erase {a} --yes --no-relink", "erase", "erase({a}, relink=False)"),
    "backup": Step("db backup all.dump", "backup", "backup_database('all.dump')"),
    "restore": Step("db restore all.dump --yes", "backup", "restore_database('all.dump', replace=True)"),
    "rewrite": Step("db rewrite", "db", "rewrite_database()"),
    "start": Step("db start", "db", "start_database()"),
    "drop": Step("drop a --yes", "drop", "drop('a')"),
    "own-nodes": writing("MATCH (b:B) CALL (b) {{ CREATE (b)-[:COPY]->(:User {{key: b.id}}) }} IN TRANSACTIONS"),
    "own-edges": writing(
        "MATCH (one)<-[:COPY]-()-[:FOLLOWS]->()-[:COPY]->(other) "
        "CALL (one, other) {{ CREATE (one)-[:KNOWS]->(other) }} IN TRANSACTIONS"
    ),
    "attach": Step(
        "attach own --label User --id key --edges KNOWS",
        "attach",
        "attach('own', label='User', id='key', edges='KNOWS')",
    ),
    "demo": Step("demo", "demo", "demo()"),
}


@dataclass
class Cost:
    seconds: float = 0
    megabytes: int = 0
    database_megabytes: int = 0
    together_megabytes: int = 0
    output: str = ""
    failure: str = ""

    def cells(self) -> list[object]:
        return [
            self.failure or f"{self.seconds:.2f}",
            self.megabytes,
            self.database_megabytes or "",
            self.together_megabytes,
        ]


def resident_megabytes(process: psutil.Process | None) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss // 2**20 if process else 0
    return 0


def measure(
    command: list[str], folder: Path, limit: float, server: ManagedServer | None = None, checkout: Path | None = None
) -> Cost:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    environment["LINKCTL_HOME"] = str(server.home if server else folder)
    if checkout:
        environment["PYTHONPATH"] = str(checkout.resolve())
    cost, ended, start = Cost(), threading.Event(), time.perf_counter()
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = psutil.Popen(command, cwd=folder, env=environment, text=True, **pipes)

    def watch() -> None:
        while not ended.wait(SAMPLE_SECONDS):
            own, database = resident_megabytes(process), resident_megabytes(server and server.process())
            cost.megabytes, cost.database_megabytes = max(cost.megabytes, own), max(cost.database_megabytes, database)
            cost.together_megabytes = max(cost.together_megabytes, own + database)
            if time.perf_counter() - start > limit and not cost.failure:
                cost.failure = f"stopped after {limit:g} s"
                process.kill()

    threading.Thread(target=watch, daemon=True).start()
    cost.output, errors = process.communicate()
    cost.seconds = time.perf_counter() - start
    ended.set()
    if process.returncode and not cost.failure:
        cost.failure = "failed"
        print(errors, file=sys.stderr)
    return cost


def command_line(step: Step, route: str, task: Path) -> list[str]:
    (a, b), (c, d) = pd.read_csv(task / "truth.csv", dtype=str, nrows=2)[["a", "b"]].to_numpy()
    values = {"task": str(task), "a": f"a:{a}", "b": f"b:{b}", "c": f"a:{c}", "d": f"b:{d}"}
    profiles = {file.name[0]: str(file) for file in sorted(task.glob("[ab]_accounts.csv"))}
    if route == "api":
        call = step.call.format(profiles=profiles, **{name: repr(value) for name, value in values.items()})
        return [sys.executable, "-c", TIMED_CALL.format(module=step.module, call=call)]
    options = shlex.join(f"--accounts={side}={file}" for side, file in profiles.items())
    quoted = {name: shlex.quote(value) for name, value in values.items()}
    return [*LINKCTL, *shlex.split(step.command.format(profiles=options, **quoted))]


def write_new_edges(task: Path, folder: Path) -> None:
    """One more edge for every hundred of a's, each to the friend of a friend."""
    edges = pd.read_csv(task / "a.csv", dtype=str, usecols=[0, 1], header=0, names=["source", "via"])
    onward = edges.sample(frac=1, random_state=0).drop_duplicates("source").set_axis(["via", "target"], axis=1)
    closing = edges.merge(onward).query("source != target")
    closing.sample(min(len(edges) // 100, len(closing)), random_state=0).drop(columns="via").to_csv(
        folder / "new-edges.csv", index=False
    )


def time_route(
    route: str, task: Path, options: argparse.Namespace, checkout: Path | None
) -> Iterator[tuple[str, Cost]]:
    with tempfile.TemporaryDirectory() as folder:
        write_new_edges(task, Path(folder))
        server = ManagedServer(Path(folder) / "home")
        server.start()
        try:
            for name in (name for name in STEPS if name in ("ingest", *options.steps)):
                cost = measure(command_line(STEPS[name], route, task), Path(folder), options.limit, server, checkout)
                if route == "api" and not cost.failure:
                    cost.seconds = float(cost.output.split()[-1])
                yield name, cost
        finally:
            server.stop()
            ManagedServer(server.home / "demo").stop()


def time_case(task: Path, options: argparse.Namespace) -> Iterator[list[object]]:
    for route in options.routes:
        for checkout in [None, *options.against]:
            for name, cost in time_route(route, task, options, checkout):
                yield [name, f"{route} of {checkout.name}" if checkout else route, *cost.cells()]
    for peer in options.peer:
        with tempfile.TemporaryDirectory() as out:
            command = [word.format(task=task, out=out) for word in shlex.split(peer)]
            yield [peer, "peer", *measure(command, Path.cwd(), options.limit).cells()]


def time_start(options: argparse.Namespace) -> Iterator[list[object]]:
    commands = {"linkctl --help": [*LINKCTL, "--help"], "import pandas": [sys.executable, "-c", "import pandas"]}
    for name, command in commands.items():
        best = min((measure(command, Path.cwd(), options.limit) for _ in range(3)), key=lambda cost: cost.seconds)
        yield [name, "best of 3", *best.cells()]


def table(title: str, rows: Iterator[list[object]]) -> None:
    done = []
    for row in rows:
        print(title, *row, sep="  ", file=sys.stderr)
        done.append(row)
    show(title, ["step", "route", "seconds", "process MB", "database MB", "together MB"], done)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--cases", nargs="+", default=list(SHAPES), metavar="CASE", help=f"folders, or of {', '.join(SHAPES)}")
    add("--steps", nargs="+", choices=STEPS, default=list(STEPS), metavar="STEP", help=f"of {', '.join(STEPS)}")
    add("--routes", nargs="+", choices=["command", "api"], default=["command", "api"])
    add("--peer", action="append", default=[], metavar="COMMAND", help="it may name {task} and an empty folder {out}")
    add("--against", action="append", default=[], type=Path, metavar="CHECKOUT", help="also time another version")
    add("--limit", type=float, default=3600, metavar="SECONDS", help="for one step (default: %(default)s)")
    options = parser.parse_args()
    if unknown := [case for case in options.cases if case not in SHAPES and not Path(case).is_dir()]:
        parser.error(f"{unknown[0]} is neither a shape nor a folder")
    table("Starting", time_start(options))
    for case in options.cases:
        with tempfile.TemporaryDirectory() as scratch:
            task = write_task(SHAPES[case], Path(scratch) / case) if case in SHAPES else Path(case).resolve()
            table(task.name, time_case(task, options))


if __name__ == "__main__":
    main()
