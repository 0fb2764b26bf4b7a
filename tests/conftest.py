"""One real Neo4j with GDS for the whole run, emptied before each test that uses it."""

import json
import os
import secrets
import shutil
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from linkctl.model.connection import Connection
from linkctl.server.managed import ManagedServer

REPOSITORY = Path(__file__).parent.parent
IMAGE = "neo4j:5.26.30"
# The folders whose tests start no database of their own.
IN_MEMORY = {
    "evaluation",
    "evidence",
    "find",
    "job",
    "loaders",
    "matching",
    "methods",
    "profiles",
    "records",
    "seedless",
    "things",
}


@dataclass
class Outcome:
    exit_code: int
    stdout: str
    stderr: str

    def json(self):
        assert self.exit_code == 0, self.stderr
        return json.loads(self.stdout)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def login_variables(connection):
    return {f"NEO4J_{name.upper()}": getattr(connection, name) for name in ("uri", "username", "password", "database")}


def pytest_configure():
    # Before anything is collected, so that no test or subprocess can reach a database that the environment names.
    for name in list(os.environ):
        if name.startswith("NEO4J_") or name in ("LINKCTL_HOME", "LINKCTL_HEAP"):
            del os.environ[name]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `-n 2 --dist loadgroup`, one worker gets every test that may start a database, and the other the rest."""
    for item in items:
        is_free = item.path.parent.name in IN_MEMORY and not {"connection", "managed_server"} & {*item.fixturenames}
        item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}" if is_free else "database"))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Run each test in its own folder, away from any .linkctl/ in the checkout, and stop what it started there."""
    monkeypatch.chdir(tmp_path)
    yield
    for launch in tmp_path.glob("**/neo4j/launch.json"):
        ManagedServer(launch.parent.parent).stop()


def docker_answers():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException:
        return False


def container_connection(request):
    from testcontainers.community.neo4j import Neo4jContainer

    container = Neo4jContainer(IMAGE, password=secrets.token_hex(16)).with_exposed_ports(7474)
    container.with_env("NEO4J_PLUGINS", '["graph-data-science"]').start()
    request.addfinalizer(container.stop)
    browser_url = f"http://{container.get_container_host_ip()}:{container.get_exposed_port(7474)}/browser/"
    return Connection(container.get_connection_url(), container.username, container.password, browser_url=browser_url)


@pytest.fixture(scope="session")
def managed_server(request, tmp_path_factory):
    """A running managed server. Other tests share it, so leave it running."""
    server = ManagedServer(tmp_path_factory.mktemp("database"), heap="1g")
    request.addfinalizer(server.stop)
    server.start()
    return server


@pytest.fixture(scope="session")
def connection(request):
    if docker_answers():
        return container_connection(request)
    return request.getfixturevalue("managed_server").start()


@pytest.fixture(scope="session")
def driver(connection):
    from neo4j import GraphDatabase

    with GraphDatabase.driver(connection.uri, auth=(connection.username, connection.password)) as driver:
        yield driver


@pytest.fixture
def cypher(driver):
    """Run a statement behind linkctl's back, and return its rows as dicts."""

    def run(statement, **parameters):
        with driver.session() as session:
            return session.run(statement, parameters).data()

    return run


@pytest.fixture
def workspace(connection, cypher, tmp_path):
    from linkctl.api.workspace import Workspace

    cypher("MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS")
    cypher("MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS")
    return Workspace(home=tmp_path / ".linkctl", connection=connection)


@pytest.fixture
def run_cli(monkeypatch, capsys):
    """Run the command in this process, as the console script does."""
    from linkctl.cli.main import main

    def run(*args):
        capsys.readouterr()
        monkeypatch.setattr("sys.argv", ["linkctl", *map(str, args)])
        exit_code = 0
        try:
            main()
        except SystemExit as stop:
            exit_code = stop.code or 0
        return Outcome(exit_code, *capsys.readouterr())

    return run


@pytest.fixture
def cli(run_cli, workspace, connection, monkeypatch):
    """`cli("status", "--json")` runs the command against the emptied test database."""
    monkeypatch.setenv("LINKCTL_HOME", str(workspace.home))
    for name, value in login_variables(connection).items():
        monkeypatch.setenv(name, value)
    return run_cli


@pytest.fixture(scope="session")
def shared():
    """The folder of real data sets, which belong to other people and are not in the repository."""
    folder = REPOSITORY.parent / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data sets in ../shared")
    return folder


@pytest.fixture
def page():
    """A page in the system's Chromium, headless."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"]).new_page()
