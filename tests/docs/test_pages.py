"""Follow each page of the manual, block by block, as its reader would."""

import re
import shlex
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
import typer

import linkctl
from linkctl.cli.main import build_app
from tests.conftest import REPOSITORY
from tests.world import FILES, create_nodes, write_files, write_tables

PAGES = {page.stem: page for page in [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]}
START_EMPTY = {"README", "tutorial", "install", "input", "tables", "attach"}
QUICK = {"README", "tutorial", "graph-model"}
# tests/install runs uv, tests/matching a cluster, and tests/server checks the compose file.
RUN_ELSEWHERE = ("uv ", "LINKCTL_RAY_ADDRESS=", "docker compose ", "export NEO4J_URI=")


def blocks(page, part=0):
    """The tutorial's last section is for another reader, who starts afresh."""
    text = page.read_text("utf-8").split("\n## If your data is in Neo4j already\n")[part]
    return re.findall(r"^```(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def create_own_graph():
    """The two customer tables as plain nodes, whose ids are numbers."""
    for name, label, key in ("crm", "Customer", "customerId"), ("shop", "Member", "memberNo"):
        table = pd.read_csv(f"{name}.csv", dtype=str, index_col=0).fillna("")
        table = table.rename(columns={"Name": "name", "Born": "born", "E-mail": "email"})
        create_nodes(partial(run_cypher, linkctl.Workspace()), label, key, pd.read_csv(f"{name}-friends.csv"), table)
    linkctl.query("MATCH (c:Customer {customerId: 1}) CREATE (c)-[:USED]->(:Device {id: 'd1'})", write=True)


def run_cypher(workspace, text, **values):
    with workspace.store() as store:
        return store.driver.execute_query(text, values).records


@pytest.fixture
def reader(monkeypatch):
    """Has the files that the pages speak of, and presses Enter or Ctrl-C at once."""
    write_files()
    write_tables()
    shutil.copy("twitter.csv", "edges.csv")
    pd.read_csv("users.csv").to_excel("profiles.xlsx", index=False)
    Path("new-edges.csv").write_text("source,target\nada,t99\n")
    monkeypatch.setattr("builtins.input", print)
    monkeypatch.setattr("webbrowser.open", lambda url: True)
    monkeypatch.setattr("linkctl.cli.commands.review._wait_for_interruption", lambda: None)


def run_line(cli, line, managed):
    program, *arguments = shlex.split(line, comments=True)
    if program == "linkctl" and (managed or arguments[0] not in ("db", "demo")):
        outcome = cli(*arguments)
        assert outcome.exit_code == 0, (line, outcome.stderr)
    elif program == "python":
        only_checked = ["--help"] * arguments[0].startswith("benchmarks/")
        subprocess.run([sys.executable, *arguments, *only_checked], cwd=REPOSITORY, check=True)
    else:
        assert program == "linkctl" or line.startswith(RUN_ELSEWHERE), line


def follow(cli, name, managed):
    if name == "attach":
        create_own_graph()
    if name not in START_EMPTY:
        cli("link", *FILES, "--rounds", "2", "--json").json()
    if name == "input":
        linkctl.query("CREATE (:Customer {key: 1, name: 'One'})-[:KNOWS]->(:Customer {key: 2})", write=True)
    run_blocks(cli, blocks(PAGES[name]), managed)


def run_blocks(cli, found, managed):
    for language, text in found:
        if language == "python":
            exec(text, {})
        elif language == "cypher":
            assert len(linkctl.query(text)), text
        elif language != "text":
            for line in text.replace("\\\n", "").splitlines():
                run_line(cli, line, managed)


def uses_the_managed_database(name):
    return any(re.search("^linkctl (db|demo)", text, re.MULTILINE) for _, text in blocks(PAGES[name]))


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow)
        for name in PAGES
        if name in QUICK or (blocks(PAGES[name]) and not uses_the_managed_database(name))
    ],
)
def test_a_page_on_a_server_of_one_s_own(cli, reader, name):
    follow(cli, name, managed=False)


def test_the_tutorial_on_a_graph_of_one_s_own(cli, reader):
    create_own_graph()
    run_blocks(cli, blocks(PAGES["tutorial"], part=1), managed=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in PAGES if uses_the_managed_database(name)])
def test_a_page_on_the_managed_database(run_cli, reader, name):
    follow(run_cli, name, managed=True)


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text("utf-8")):
        path, _, heading = target.partition("#")
        file = page.parent / path if path else page
        assert file.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.+)", file.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], target


def test_every_command_has_a_documented_function_of_its_name():
    commands = typer.main.get_command(build_app()).commands
    verbs = [name.replace("-", "_") for name in commands if name != "db"]
    for verb in verbs + [f"{name}_database" for name in commands["db"].commands]:
        assert getattr(linkctl, verb).__doc__
        assert f"`{verb}`" in PAGES["api"].read_text("utf-8")
