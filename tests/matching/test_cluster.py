"""The parts on a real Ray cluster of several nodes, on this machine."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading

import pandas as pd
import psutil
import pytest

from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import Progress
from linkctl.pipeline.engine import match
from linkctl.pipeline.methods.context import Context
from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import in_parts
from linkctl.server.processes import free_ports
from tests.conftest import REPOSITORY
from tests.matching.ray_cluster import local_cluster
from tests.matching.tasks import IN_PARTS, in_communities

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def client_port():
    return free_ports(0)[0]


@pytest.fixture(scope="module")
def address(tmp_path_factory, client_port):
    with local_cluster(tmp_path_factory.mktemp("home"), client_port=client_port) as address:
        yield address


def test_a_cluster_gives_the_local_result_though_a_worker_is_killed(address, monkeypatch):
    for name, value in IN_PARTS.items():
        monkeypatch.setattr(SETTINGS, name, value)
    task, _ = in_communities(profiles=lambda people, *_: pd.DataFrame({"town": people % 7}))
    options = UiutdcOptions(rounds=3)
    local = match(task, options)

    monkeypatch.setenv("LINKCTL_RAY_ADDRESS", address)
    workers = set(in_parts(lambda *_: (os.getpid(), None), range(8), [None] * 8))
    assert os.getpid() not in workers
    killed = []

    class Killer(Progress):
        def say(self, message):
            if message.startswith("Round 1"):
                killed.append(workers.pop())
                threading.Timer(0.1, os.kill, (killed[0], signal.SIGKILL)).start()

    remote = match(task, options, context=Context(progress=Killer()))
    assert not psutil.pid_exists(killed[0]) or psutil.Process(killed[0]).status() == psutil.STATUS_ZOMBIE
    pd.testing.assert_frame_equal(remote.links, local.links, check_exact=True)
    pd.testing.assert_frame_equal(remote.candidates, local.candidates, check_exact=True)


FROM_OUTSIDE = """
import os, sys, ray
from linkctl.model.options import UiutdcOptions
from linkctl.pipeline.engine import match
from tests.matching.tasks import noisy_copies

task, _ = noisy_copies(600)
local = match(task, UiutdcOptions(rounds=2))
os.environ["LINKCTL_RAY_ADDRESS"] = sys.argv[1]
remote = match(task, UiutdcOptions(rounds=2))
print(ray.util.client.ray.is_connected(), len(local.links) > 100, remote.links.equals(local.links))
"""


@pytest.mark.parametrize("scheme", ["", "ray://"])
def test_an_address_where_nothing_listens_is_refused_with_the_cause(scheme):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))  # ours, and not listening
        command = [sys.executable, "-c", FROM_OUTSIDE, f"{scheme}127.0.0.1:{silent.getsockname()[1]}"]
        done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, timeout=120)
    assert re.search("Cannot use the Ray cluster .* Connection refused", done.stderr), done.stderr


def test_the_documented_address_works_for_a_process_that_is_no_part_of_the_cluster(address, client_port):
    assert "LINKCTL_RAY_ADDRESS=ray://head.example:10001 " in (REPOSITORY / "docs" / "parts.md").read_text("utf-8")
    command = [sys.executable, "-c", FROM_OUTSIDE, f"ray://127.0.0.1:{client_port}"]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True, timeout=300)
    assert done.stdout.split() == ["True"] * 3, done.stderr
