"""`linkctl ingest`. `link` takes the same files and options."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from linkctl.cli.options import expand_flags
from linkctl.cli.output import JsonOption, TerminalProgress, ask_first, show, show_json
from linkctl.cli.summary import count
from linkctl.loaders.options import FORMATS, ReadOptions
from linkctl.model.errors import InputError
from linkctl.model.flags import Flags
from linkctl.model.progress import Progress

if TYPE_CHECKING:
    from linkctl.api.ingest import Ingested, LoadedNetwork
    from linkctl.api.workspace import Workspace
    from linkctl.loaders.report import Report

app = typer.Typer()


def _option(flag: str, metavar: str, description: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=description)


@dataclass(frozen=True)
class ReadFlags:
    undirected: Annotated[
        bool,
        typer.Option("--undirected/--directed", show_default=False, help="Store each edge once, without direction."),
    ] = False
    source: Annotated[str | None, _option("--source", "COLUMN", "Where edges start: a title or a position.")] = None
    target: Annotated[str | None, _option("--target", "COLUMN", "Where edges end.")] = None
    weight: Annotated[str | None, _option("--weight", "COLUMN", "The edges' weights, or none.")] = None
    type: Annotated[str | None, _option("--type", "COLUMN", "The edges' types, or none.")] = None
    id_column: Annotated[str | None, _option("--id-column", "COLUMN", "The ids of profiles or nodes, or none.")] = None
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the first row is titles.", show_default=False)
    ] = None
    separator: Annotated[str | None, _option("--separator", "MARK", "Between cells: a mark, tab or space.")] = None
    decimal: Annotated[str | None, _option("--decimal", "MARK", "The weights' decimal mark: . or ,")] = None
    encoding: Annotated[str, _option("--encoding", "NAME", "The text's encoding, such as cp1252.")] = "utf-8"
    format: Annotated[str | None, _option("--format", "NAME", f"One of {', '.join(FORMATS)}.")] = None
    part: Annotated[str | None, _option("--part", "NAME", "Which sheet, archived file or MATLAB matrix.")] = None

    def options(self) -> ReadOptions:
        return ReadOptions(**{each.name: getattr(self, each.name) for each in fields(ReadOptions)})


@dataclass(frozen=True)
class _Inputs:
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME=]FILE...", help="Each network's edges, or its table of people. NAME=- is standard input."
        ),
    ] = None
    seeds: Annotated[str | None, _option("--seeds", "FILE", "Known pairs: a column of ids for each network.")] = None
    accounts: Annotated[
        list[str] | None, _option("--accounts", "NAME=FILE", "A table of people, with or without edges.")
    ] = None
    things: Annotated[
        list[str] | None, _option("--things", "NAME=FILE", "The devices, places, groups or items that accounts used.")
    ] = None
    query: Annotated[list[str] | None, _option("--query", "NAME=CYPHER", "A network from a query's rows.")] = None
    accounts_query: Annotated[
        list[str] | None, _option("--accounts-query", "NAME=CYPHER", "A network's profiles from a query's rows.")
    ] = None
    seeds_query: Annotated[str | None, _option("--seeds-query", "CYPHER", "Known pairs from a query's rows.")] = None
    replace: Annotated[
        bool,
        typer.Option("--replace/--no-replace", show_default=False, help="Also remove what the files no longer have."),
    ] = False
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Let --replace remove over a fifth unasked.")] = False


@dataclass(frozen=True)
class IngestFlags(ReadFlags, _Inputs):
    def sources(self) -> dict[str, Any]:
        """As `ingest` takes them."""
        from linkctl.api.query import Query

        networks: list[Any] = [_file_argument(text) for text in self.files or ()]
        networks += [(name, Query(cypher)) for name, cypher in _named(self.query, "--query")]
        accounts: list[Any] = _named(self.accounts, "--accounts")
        accounts += [(name, Query(cypher)) for name, cypher in _named(self.accounts_query, "--accounts-query")]
        if len(dict(accounts)) < len(accounts):
            raise InputError("--accounts names one network twice. Load the second file with a second command.")
        things: dict[str, list[str]] = {}
        for name, path in _named(self.things, "--things"):
            things.setdefault(name, []).append(path)
        if self.seeds and self.seeds_query:
            raise InputError("Give --seeds or --seeds-query, and load the other with a second command.")
        seeds = Query(self.seeds_query) if self.seeds_query else self.seeds
        return {"networks": networks, "seeds": seeds, "accounts": dict(accounts), "things": things}

    def as_load(self) -> Flags:
        from linkctl.api.last_run import as_load

        return as_load(**self.sources(), undirected=self.undirected, options=self.options())

    @property
    def allow_loss(self) -> bool | Callable[[str], bool]:
        return self.yes or _agrees

    def run(
        self, workspace: Workspace, progress: Progress, dry_run: bool = False, duplicates: Collection[str] = ()
    ) -> Ingested:
        from linkctl.api.ingest import ingest

        return ingest(
            **self.sources(),
            duplicates=duplicates,
            undirected=self.undirected,
            replace=self.replace,
            allow_loss=self.allow_loss,
            dry_run=dry_run,
            options=self.options(),
            workspace=workspace,
            progress=progress,
        )


@app.command()
@expand_flags
def ingest(
    flags: IngestFlags,
    duplicates: Annotated[
        list[str] | None, _option("--duplicates", "NAME", "Let seeds give a person several accounts in this network.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be loaded, and write nothing.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Load networks, profiles, things and known pairs.

    Formats, separators, headers and columns are found from each file. Loading again adds what is new.
    """
    from linkctl.api.workspace import Workspace

    result = flags.run(Workspace(), TerminalProgress(), dry_run, duplicates or ())
    if as_json:
        show_json(result)
    else:
        show_report(result)


def _agrees(action: str) -> bool:
    ask_first(action)
    return True


def show_report(result: Ingested) -> None:
    for line in report_lines(result):
        show(line)


def report_lines(result: Ingested) -> list[str]:
    lines = []
    for network in result.networks:
        edges = count(network.edges, "undirected edge" if network.undirected else "edge")
        edges = edges if network.edges else "no edges"
        uses = f", {count(network.uses, 'use')} of {count(network.things, 'thing')}" * bool(network.uses)
        lines.append(f"{network.name}: {count(network.accounts, 'account')}, {edges}{uses} ({_changes(network)})")
        lines += [line for report in network.reports for line in _details(report)]
        if kept := network.changes.kept:
            names = ", ".join(map(repr, kept[:10])) + ", …" * (len(kept) > 10)
            lines.append(f"  kept {count(len(kept), 'account')} that a seed or decision names: {names}")
    if seeds := result.seeds:
        changes = f"{seeds.added:,} new" + (f", {seeds.removed:,} removed" if seeds.removed else "")
        lines += [f"seeds: {count(seeds.pairs, 'pair')} ({changes})", *_details(seeds.report)]
    return lines + ["Dry run: nothing was written."] * result.dry_run


def _changes(network: LoadedNetwork) -> str:
    if network.skipped:
        return "unchanged file, skipped"
    counts = vars(network.changes)
    if (counts["accounts_added"], counts["edges_added"], counts["uses_added"]) == (
        network.accounts,
        network.edges,
        network.uses,
    ):
        return "all new"
    said = [
        f"{count(number, noun)} {verb}"
        for verb in ("added", "changed", "removed")
        for noun in ("account", "edge", "use")
        if (number := counts.get(f"{noun}s_{verb}"))
    ]
    return ", ".join(said) or "unchanged"


def _details(report: Report) -> list[str]:
    read = [f"  {report.origin}: {'; '.join(report.notes)}"] if report.notes or report.left_out else []
    return read + [f"    left out {each}" for each in report.left_out]


def _file_argument(text: str) -> str | tuple[str, str]:
    """NAME=FILE, unless the whole is a file's name, as in day=monday/edges.csv."""
    name, equals, path = text.partition("=")
    return (name, _expanded(path)) if equals and not Path(text).exists() else text


def _named(texts: list[str] | None, flag: str) -> list[tuple[str, str]]:
    pairs = [text.partition("=") for text in texts or ()]
    for name, _, value in pairs:
        if not name or not value:
            raise InputError(f"{flag} needs the network's name first, as in {flag} twitter={name or value}")
    return [(name, _expanded(value)) for name, _, value in pairs]


def _expanded(path: str) -> str:
    """Some shells leave ~ alone after an equals sign."""
    return str(Path(path).expanduser()) if path.startswith("~/") else path
