"""Each writing command meets each fault at each of its commits, and is then run again."""

import os
import shutil
import signal
import sys
from contextlib import ExitStack, suppress

import pandas as pd
import pytest

import linkctl
from linkctl.server.managed import ManagedServer
from tests.conftest import login_variables
from tests.faults.commands import Command
from tests.faults.wire import Wire
from tests.world import contents, graph_of, put_back, write_files

COMMANDS = {
    "ingest": "ingest twitter=changed.csv --seeds more.csv --replace",
    "link": "link --pair foursquare,twitter --threshold 0.99 --top 2",
    "erase": "erase twitter:ada --yes --no-relink",
    "erase and link": "erase twitter:ada --yes",
    "drop": "drop twitter --yes",
    "reject": "reject twitter:t4 foursquare:f4",
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Not the shared one, which other tests expect to stay up."""
    server = ManagedServer(tmp_path_factory.mktemp("faults"), heap="1g")
    yield server
    server.stop()


@pytest.fixture(scope="module")
def start(server, tmp_path_factory):
    """A folder of files, and the graph of three linked networks with two decisions."""
    folder = tmp_path_factory.mktemp("files")
    write_files(folder)
    workspace = linkctl.Workspace(folder / "home", server.start())
    networks = {name: pd.read_csv(folder / f"{name}.csv") for name in ("twitter", "foursquare", "youtube")}
    linkctl.link(networks, folder / "everyone.csv", options=linkctl.UiutdcOptions(rounds=2, top=1), workspace=workspace)
    linkctl.confirm("twitter:t3", "foursquare:f3", workspace=workspace)
    linkctl.reject("foursquare:f6", "youtube:y7", workspace=workspace)
    networks["twitter"].replace("t9", "newcomer")[20:].to_csv(folder / "changed.csv", index=False)
    (folder / "more.csv").write_text((folder / "known.csv").read_text() + "t8,f8\n")
    return folder, graph_of(workspace)


class Trial:
    def __init__(self, server, start, line):
        self.server, (self.folder, self.graph), self.line = server, start, line
        self.before = self.reset()
        with Wire(server.start()) as wire:
            outcome = Command(line, wire.connection).outcome()
        assert outcome.exit_code == 0, outcome.stderr
        self.commits, self.expected, self.after = wire.commits, contents(graph_of(self.workspace)), self.known_pairs()

    @property
    def workspace(self):
        return linkctl.Workspace(connection=self.server.start())

    def reset(self):
        shutil.rmtree(".linkctl", ignore_errors=True)
        for file in self.folder.glob("*.csv"):
            shutil.copy(file, ".")
        put_back(self.workspace, self.graph)
        return self.known_pairs()

    def known_pairs(self):
        found = linkctl.query(
            "MATCH (a)-[r:SAME_AS|NOT_SAME_AS]->(b) WHERE r:NOT_SAME_AS OR r.origin <> 'inferred' "
            "RETURN a.id, type(r), r.origin, b.id",
            workspace=self.workspace,
        )
        return set(found.itertuples(index=False))

    def interrupt(self, at, fault):
        self.reset()
        with Wire(self.server.start(), at, lambda wire: fault(wire, command.process)) as wire:
            command = Command(self.line, wire.connection)
            return command.outcome()

    def check_recovery(self, run_again):
        assert self.before & self.after <= self.known_pairs() <= self.before | self.after
        problems = linkctl.status(workspace=self.workspace).problems
        try:
            linkctl.export("links", workspace=self.workspace)
        except linkctl.InputError as refusal:
            assert "again" in str(refusal)
            assert problems
        if contents(graph_of(self.workspace)) != self.expected:
            outcome = run_again(*self.line.split())
            assert outcome.exit_code == 0, outcome.stderr
        assert contents(graph_of(self.workspace)) == self.expected
        assert not any("not finished" in problem for problem in linkctl.status(workspace=self.workspace).problems)


@pytest.fixture
def again(run_cli, server, monkeypatch):
    def run(*arguments):
        for name, value in login_variables(server.start()).items():
            monkeypatch.setenv(name, value)
        return run_cli(*arguments)

    return run


def kill(wire, process):
    process.kill()


def ctrl_c(wire, process):
    os.kill(process.pid, signal.SIGINT)


def cut(wire, process):
    wire.cut()


def check_outcome(outcome, fault):
    assert "Traceback" not in outcome.stderr
    if fault is ctrl_c:
        assert outcome.exit_code == 130
    elif fault is kill:
        assert outcome.exit_code < 0
    elif outcome.exit_code:  # the last commit only tidies up, and may fail unnoticed
        assert outcome.stderr.splitlines()[-1].startswith("Error: Lost the connection")


@pytest.mark.slow
@pytest.mark.parametrize("fault", [kill, cut, ctrl_c])
@pytest.mark.parametrize(("name", "stride"), [(name, 5 if name == "erase and link" else 1) for name in COMMANDS])
def test_an_interrupted_command_loses_nothing_and_the_next_completes_it(server, start, again, name, fault, stride):
    if fault is ctrl_c and sys.platform == "win32":
        pytest.skip("sends a POSIX signal")
    trial = Trial(server, start, COMMANDS[name])
    assert trial.commits > stride
    for at in range(stride // 2 + 1, trial.commits + 1, stride):
        check_outcome(trial.interrupt(at, fault), fault)
        trial.check_recovery(again)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "how"),
    [*((name, "kill") for name in ("ingest", "link", "erase", "drop")), ("ingest", "stop"), ("link", "stop")],
)
def test_neo4j_dies_or_restarts_midway(server, start, again, name, how):
    trial = Trial(server, start, COMMANDS[name])
    victim = server.process()
    outcome = trial.interrupt(trial.commits // 2, lambda *_: victim.kill() if how == "kill" else victim.terminate())
    assert outcome.exit_code == 1 or how == "stop"  # a server that is asked to stop may let the command finish
    check_outcome(outcome, cut)
    server.stop()
    trial.check_recovery(again)


@pytest.mark.slow
def test_a_writer_that_is_cut_off_without_a_word_leaves_no_lasting_lock(server, start, again, monkeypatch):
    trial = Trial(server, start, COMMANDS["drop"])
    trial.reset()
    with ExitStack() as cut_off, Wire(server.start()) as wire:
        cut_off.enter_context(suppress(linkctl.LinkctlError))
        store = cut_off.enter_context(linkctl.Workspace(connection=wire.connection).store(write=True))
        write = cut_off.enter_context(store.session(write=True)).begin_transaction(store.writer_tag)
        write.run("MATCH (n:LinkctlStore {id: 'store'}) SET n.half = 'written'").consume()
        wire.silent = True
        monkeypatch.setattr("linkctl.store.lease.WAIT_SECONDS", 1)
        assert "Another linkctl command is writing" in again(*trial.line.split()).stderr
        monkeypatch.setattr("linkctl.store.lease.MOST_SILENT_SECONDS", 0)
        trial.check_recovery(again)


def test_a_writer_that_is_only_slow_keeps_its_lock(workspace, monkeypatch):
    for name, seconds in {"WAIT": 2.5, "HEARTBEAT": 0.05, "MOST_SILENT": 2}.items():
        monkeypatch.setattr(f"linkctl.store.lease.{name}_SECONDS", seconds)
    with workspace.store(write=True) as store:
        with pytest.raises(linkctl.BusyError):
            linkctl.drop("left", workspace=workspace)
        assert store.write("RETURN 1 AS written") == [{"written": 1}]


@pytest.mark.slow
def test_two_writers_that_start_at_once_write_it_once(server, start):
    trial = Trial(server, start, COMMANDS["ingest"])
    trial.reset()
    outcomes = [command.outcome() for command in [Command(trial.line, server.start()) for _ in range(2)]]
    assert min(outcome.exit_code for outcome in outcomes) == 0
    assert all("Another linkctl command is writing" in each.stderr for each in outcomes if each.exit_code)
    assert contents(graph_of(trial.workspace)) == trial.expected
