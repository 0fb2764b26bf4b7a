import json
import os
import re
import shutil
import socket
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psutil
import pytest
from neo4j import GraphDatabase
from neo4j.exceptions import AuthError

from linkctl.model.errors import InputError, LinkctlError
from linkctl.server.managed import ManagedServer
from linkctl.server.processes import free_ports
from tests.conftest import REPOSITORY


def value(connection, statement):
    with GraphDatabase.driver(connection.uri, auth=(connection.username, connection.password)) as driver:
        return driver.execute_query(statement).records[0][0]


def process_of(server):
    return psutil.Process(json.loads((server.files.root / "launch.json").read_text())["pid"])


def test_it_has_gds_and_no_telemetry(managed_server):
    connection = managed_server.running()
    assert value(connection, "RETURN gds.version()").startswith("2.13")
    settings = (
        "SHOW SETTINGS YIELD name, value WHERE name =~ '.*(telemetry|usage_report.enabled).*' RETURN collect(value)"
    )
    assert set(value(connection, settings)) == {"false"}


def test_it_listens_on_loopback_and_wants_the_password(managed_server):
    listening = [each.laddr.ip for each in process_of(managed_server).net_connections() if each.status == "LISTEN"]
    assert [ip.removeprefix("::ffff:") for ip in listening] == ["127.0.0.1"] * 2
    with (
        pytest.raises(AuthError),
        GraphDatabase.driver(managed_server.running().uri, auth=("neo4j", "neo4j")) as driver,
    ):
        driver.verify_connectivity()


def test_the_password_is_only_in_a_file_of_its_owners(managed_server):
    connection, process = managed_server.running(), process_of(managed_server)
    assert connection.password not in f"{connection!r} {process.cmdline()} {process.environ()}"
    small = [file for file in managed_server.home.rglob("*") if file.is_file() and file.stat().st_size < 2**20]
    assert [file.name for file in small if connection.password.encode() in file.read_bytes()] == ["password"]
    if os.name == "posix":
        assert stat.S_IMODE(managed_server.files.password_file.stat().st_mode) == 0o600
        assert stat.S_IMODE(managed_server.files.root.stat().st_mode) == 0o700
    assert (managed_server.home / ".gitignore").read_text() == "*\n"


def test_a_copy_of_the_folder_does_not_take_the_originals_server(managed_server, tmp_path):
    copy = shutil.copytree(managed_server.home, tmp_path / "copy", ignore=shutil.ignore_patterns("data"))
    assert ManagedServer(copy).running() is None
    assert not ManagedServer(copy).stop()
    assert managed_server.running()


@pytest.mark.parametrize(
    "record",
    [json.dumps({"pid": os.getpid()}), json.dumps({"pid": 2**22 + 9}), "", '{"pid": 1'],
    ids=lambda text: re.sub(r"\d+", "N", text),
)
def test_a_stale_record_is_no_server(tmp_path, record):
    (tmp_path / "neo4j").mkdir()
    (tmp_path / "neo4j" / "launch.json").write_text(record)
    assert ManagedServer(tmp_path).running() is None
    assert not ManagedServer(tmp_path).stop()


@pytest.mark.slow
def test_racing_starts_share_one_server_which_survives_a_move_and_a_taken_port(tmp_path):
    first, moved = tmp_path / "first", tmp_path / "móved #2 here"
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda _: ManagedServer(first, "256m", gds=False).start(), range(2))
    assert one == other
    assert value(one, "SHOW PROCEDURES YIELD name WHERE name STARTS WITH 'gds' RETURN count(*)") == 0
    value(one, "CREATE (n:Kept {text: 'still here'}) RETURN 1")

    server = ManagedServer(first.rename(moved), "256m", gds=False)
    assert server.running() is None
    assert server.stop()
    assert not first.exists()
    with socket.create_server(("127.0.0.1", urlsplit(one.uri).port)):
        again = server.start()
    assert again.uri != one.uri
    assert again.browser_url == one.browser_url
    assert value(again, "MATCH (n:Kept) RETURN n.text") == "still here"


@pytest.mark.slow
def test_it_recovers_from_a_kill_and_a_lost_password(tmp_path):
    server = ManagedServer(tmp_path / "home", "256m", gds=False)
    value(server.start(), "CREATE (:Kept) RETURN 1")
    process = process_of(server)
    process.kill()
    process.wait()
    server.files.password_file.unlink()
    assert server.running() is None
    assert value(server.start(), "MATCH (n:Kept) RETURN count(n)") == 1


@pytest.mark.slow
def test_db_start_and_stop_and_the_admin_tool(run_cli, tmp_path):
    started = run_cli("db", "start")
    server = ManagedServer(tmp_path / ".linkctl")
    assert server.running().browser_url in started.stdout
    assert str(server.files.password_file) in started.stdout
    assert server.running().password not in started.stdout + started.stderr
    assert run_cli("db", "stop", "--json").json() == {"stopped": [str(server.home)]}
    with server.offline():
        server.admin("database", "dump", "neo4j", f"--to-path={tmp_path}")
        with pytest.raises(LinkctlError, match=r"neo4j-admin failed: .*absent"):
            server.admin("database", "dump", "absent", f"--to-path={tmp_path}")
    assert (tmp_path / "neo4j.dump").stat().st_size


def test_stopping_nothing_creates_nothing(run_cli, tmp_path):
    assert run_cli("db", "stop").stdout.startswith("No database is running")
    assert list(tmp_path.iterdir()) == []


def test_a_start_that_fails_says_why(tmp_path):
    with pytest.raises(InputError, match="LINKCTL_HEAP must be a size"):
        ManagedServer(tmp_path, heap="plenty").start()
    with pytest.raises(LinkctlError, match=r"did not start: .*heap.*console.log"):
        ManagedServer(tmp_path, heap="1m").start()
    (tmp_path / "file").touch()
    with pytest.raises(LinkctlError, match="Set LINKCTL_HOME"):
        ManagedServer(tmp_path / "file").start()


def test_free_ports_are_distinct_and_keep_a_free_preference():
    first, second = free_ports(0, 0)
    assert first != second
    assert free_ports(first, first)[0] == first != free_ports(first, first)[1]


def test_browser_logs_in_and_calls_nobody_else(managed_server, page):
    connection, outside = managed_server.running(), []

    def keep_local(route):
        if urlsplit(route.request.url).hostname == "127.0.0.1":
            return route.continue_()
        outside.append(route.request.url)
        return route.abort()

    page.route("**/*", keep_local)
    page.goto(connection.browser_url)
    page.fill("[data-testid=username]", connection.username)
    page.fill("[data-testid=password]", connection.password)
    page.click("[data-testid=connect]")
    page.get_by_text("You are connected").first.wait_for()
    assert outside == []


def test_compose_is_on_loopback_and_has_no_default_password():
    if not shutil.which("docker") or subprocess.run(["docker", "compose", "version"], capture_output=True).returncode:
        pytest.skip("needs docker compose")
    command = [
        "docker",
        "compose",
        "--env-file",
        os.devnull,
        "-f",
        REPOSITORY / "compose.yaml",
        "config",
        "--format=json",
    ]
    assert "NEO4J_PASSWORD" in subprocess.run(command, capture_output=True, text=True).stderr
    service = json.loads(subprocess.check_output(command, env=os.environ | {"NEO4J_PASSWORD": "of-my-own"}))[
        "services"
    ]["neo4j"]
    assert service["environment"]["NEO4J_AUTH"] == "neo4j/of-my-own"
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}
