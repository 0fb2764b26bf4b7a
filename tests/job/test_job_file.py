"""Reading, overriding and writing linkctl.toml, with no database."""

from pathlib import Path

import pytest
import typer

from linkctl.cli.main import build_app
from linkctl.loaders.job import after_load, loads, overridden
from linkctl.loaders.job_file import JOB_KEYS, job_text, read_job

JOB = Path("linkctl.toml")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("# treshold\n\ntreshold = 0.8", 3, "Did you mean threshold?"),
        ('ignore-column = [\n  "top",\n]\nid_column = "x"', 4, "Did you mean id-column?"),
        ('top = 3\r\nthreshold = "0.8"\r\n', 2, "a number"),
        ("top = 3\nrounds = true", 2, "a whole number"),
        ('top = 3\npaper = "no"', 2, "true or false"),
        ('top = 3\nduplicates = [\n"a",\n2]', 2, "a list"),
        ("top = 3\nthreshold = 80", 2, "between 0 and 1"),
        ('top = 3\npair = "crm"', 2, "two network names"),
        ("top = 3\nseeds = known.csv\nrounds = 2", 2, "not valid TOML"),
        ('top = 3\nduplicates = ["a",\n\n', 2, "not valid TOML"),
        ("top = 3\ntop = 4\n", 2, "not valid TOML"),
        ('top = 3\nseeds = "data\\new.csv"', 2, "with / between"),
        ('top = 3\npassword = "hunter2"', 2, "NEO4J_PASSWORD"),
        ('[neo4j]\npassword = "hunter2"', 1, "NEO4J_PASSWORD"),
        ('[networks]\na = "a.csv"\npassword = "hunter2"', 3, "NEO4J_PASSWORD"),
        ("yes = true", 1, "Pass --yes"),
        ('networks = ["a.csv"]', 1, "networks.NAME"),
        ('[networks]\na = "a.csv"\ntop = 2', 3, "above [networks]"),
        ('[networks]\na = "a.csv"\nseeds = "known.csv"', 3, "above [networks]"),
        ('[[ingest]]\nformat = "csv"\n[[ingest]]\nformat = "doc"', 4, "one of csv"),
        ('[[ingest]]\nseeds = "a.csv"\ntop = 2', 3, "above the first table"),
        ('[attach.a]\nlabel = "A"\nid = "n"\n[attach.b]\nlabel = "B"', 4, "needs its id"),
        ('[attach.a]\nlabel = "A"\nedge = "KNOWS"', 3, "Did you mean edges?"),
        ('top = 3\nkey = "caf\udce9"', 2, "not UTF-8"),
    ],
)
def test_a_mistake_is_named_by_its_line_before_a_database_starts(run_cli, text, line, cause):
    JOB.write_bytes(text.encode(errors="surrogateescape"))
    outcome = run_cli("link")
    assert (outcome.exit_code, outcome.stderr.count("\n")) == (2, 1)
    assert outcome.stderr.startswith(f"Error: linkctl.toml, line {line}: ")
    assert cause in outcome.stderr
    assert "hunter2" not in outcome.stderr
    assert not Path(".linkctl").exists()


def test_every_flag_of_link_is_a_key_and_every_switch_can_be_turned_back():
    flags = typer.main.get_command(build_app()).commands["link"].params
    flags = {each.name.replace("_", "-"): each for each in flags}
    assert flags.keys() - JOB_KEYS.keys() == {"files", "yes", "no-job", "dry-run", "as-json"}
    assert all(each.secondary_opts for key, each in flags.items() if key in JOB_KEYS and each.is_flag)


def test_a_job_is_written_with_relative_paths_and_read_back(tmp_path):
    job = {
        "ingest": [
            {"networks": {"my net.é": str(tmp_path / "data" / 'a "1".csv')}, "separator": "\t", "header": False},
            {"query": {"b": "MATCH (a)\nRETURN 'x\\y'"}, "things": {"b": [str(tmp_path / "jobs" / "t.csv")]}},
        ],
        "attach": {"c": {"label": "My Label", "id": "n", "edges": ["KNOWS"]}},
        "threshold": 0.5,
        "out": "-",
    }
    file = tmp_path / "jobs" / "linkctl.toml"
    file.parent.mkdir()
    file.write_text(text := job_text(job, file.parent), "utf-8-sig")
    assert str(tmp_path) not in text
    job["ingest"][0]["networks"]["my net.é"] = str(file.parent / ".." / "data" / 'a "1".csv')
    assert read_job(file) == job


def test_a_flag_overrides_one_source_and_the_keys_that_it_rules_out():
    job = {
        "ingest": [{"accounts": {"c": "c.xlsx"}, "part": "People"}],
        **{"networks": {"a": "a.csv", "b": "b.csv"}, "undirected": True, "key": "email", "top": 2},
    }
    flags = {"query": {"A": "RETURN 1"}, "accounts": {"c": "new.xlsx"}, "undirected": False, "no-profiles": True}
    changed = overridden(job, flags)
    assert loads(changed) == [
        {"accounts": {"c": "new.xlsx"}, "part": "People", "undirected": False},
        {"query": {"A": "RETURN 1"}, "networks": {"b": "b.csv"}, "undirected": False},
    ]
    assert (changed["top"], "key" in changed) == (2, False)


def test_loads_are_joined_where_each_source_is_still_read_as_it_was():
    edges, people = {"networks": {"a": "a.csv"}, "source": "from"}, {"accounts": {"a": "people.csv"}}
    sheet, more = {"seeds": "known.xlsx", "part": "Pairs"}, {"networks": {"a": "more.csv"}, "source": "from"}
    both = after_load([edges], people, False)
    assert both == after_load([people], edges, False) == [edges | people]
    assert after_load(both, edges, True) == both
    assert after_load(both, sheet, False) == [*both, sheet]
    assert after_load(both, more, False) == [*both, more]
    assert after_load(both, more, True) == [more | people]
    assert after_load([edges], {"networks": {"a": "a.csv"}}, False) == [{"networks": {"a": "a.csv"}}]
