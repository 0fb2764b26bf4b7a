"""Records that are to be looked up: a table of profiles, and their edges and things."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd

from linkctl.loaders import headers
from linkctl.loaders.accounts import NO_IDS, chosen_id_column, open_accounts, read_people
from linkctl.loaders.networks import NetworkSource, read_network
from linkctl.loaders.options import ReadOptions
from linkctl.loaders.report import Report
from linkctl.loaders.table import as_text
from linkctl.loaders.table_formats import TableSource
from linkctl.loaders.things import open_things, read_things
from linkctl.model.titles import fold

NAME = "the records"


def read_records(source: TableSource, options: ReadOptions) -> tuple[pd.DataFrame, Report]:
    """Profiles by id, in the table's order. The index has the title of the ids' column, if there is one."""
    table = open_accounts(NAME, source, NO_IDS, options)
    titled = headers.profile_header(table, options, NO_IDS)
    # Without titles nothing could be compared, so the first row has them even if it does not look it.
    table = titled if titled.titles else headers.profile_header(table, replace(options, header=True), NO_IDS)
    profiles = read_people(table, NO_IDS, replace(options, header=None))[0]
    key = chosen_id_column(table, NO_IDS, options)[0]
    title = None if key is None or not table.titles else table.titles[key] or None
    return profiles.drop(columns=[title], errors="ignore").rename_axis(title), table.report


def one_record(cells: Mapping[str, object]) -> pd.DataFrame:
    """The same for a record that is given by its titles and values."""
    texts = {str(title): as_text(value).strip() for title, value in cells.items()}
    title = next((title for title in texts if fold(title) == "id"), None)
    ids = pd.Index([texts.pop(title) if title else "1"], dtype="str", name=title)
    return pd.DataFrame({title: pd.array([text], "str") for title, text in texts.items()}, ids)


def one_records_uses(record: str, things: Mapping[str, object]) -> pd.DataFrame:
    """`things` has one thing or several, by their kind. The result is like that of `read_uses`."""
    rows = [(record, str(kind), text) for kind, each in things.items() for text in as_texts(each) if text]
    return pd.DataFrame(rows, columns=["id", "kind", "thing"], dtype="str")


def as_texts(values: object) -> list[str]:
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return [as_text(value).strip() for value in (values if several else [values])]  # type: ignore[attr-defined]


def read_uses(source: TableSource, known: pd.Index, options: ReadOptions) -> tuple[pd.DataFrame, Report]:
    table = open_things(NAME, source, known, options)
    return read_things(table, known, options), table.report


def read_ties(source: NetworkSource, options: ReadOptions) -> tuple[pd.DataFrame, bool, list[Report]]:
    """`source` and `target` as ids, and whether the file says that they have no direction."""
    graph, reports = read_network(NAME, source, options=options)
    edges = pd.DataFrame({"source": graph.ids.take(graph.source), "target": graph.ids.take(graph.target)})
    return edges, graph.undirected, reports
