"""The record of each method's latest run on each pair of networks."""

import json
from dataclasses import asdict, dataclass, field, fields
from itertools import compress
from typing import Any, Literal

from linkctl.cypher import statement
from linkctl.model.labels import EvidenceLabel
from linkctl.store.batches import as_columns, retiring
from linkctl.store.database import Row, Store
from linkctl.store.digests import digest
from linkctl.store.known_pairs import PAIR, NamedLink, known_pairs, networks_doubled
from linkctl.store.registry import NetworkInfo

_JSON_FIELDS = ("options", "versions", "rounds", "estimate", "suspect_seeds", "profile_columns", "evidence")


@dataclass(frozen=True)
class RunInfo:
    id: str  # a hash of the inputs, options and result, so that a repeat has nothing to write
    method: str
    networks: list[str]  # two, in name order; the same twice for the duplicates inside one
    inputs: str  # a hash of both networks and their known pairs
    at: str
    status: Literal["writing", "finished"] = "writing"
    partial: list[str] = field(default_factory=list)  # which of "links" and "candidates" are half written
    community_engine: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    seeds: int = 0
    links: int | None = None  # None for a method that writes candidates only
    candidates: int = 0
    rounds: list[dict[str, int]] = field(default_factory=list)
    estimate: dict[str, Any] | None = None
    notes: list[str] = field(default_factory=list)
    suspect_seeds: list[list[str]] = field(default_factory=list)
    # Title -> kind, in the order of the candidates' `evidence_profile_N` properties.
    profile_columns: dict[str, str] = field(default_factory=dict)
    # The fields of an `EvidenceLabel`, by the NAME of the candidates' `evidence_NAME` properties.
    evidence: dict[str, dict[str, Any]] = field(default_factory=dict)


def list_runs(store: Store, pair: tuple[str, str] | None = None) -> list[RunInfo]:
    runs = []
    for row in store.read(statement("results/list_runs")):
        stored = row["run"] | {name: json.loads(row["run"][name]) for name in _JSON_FIELDS if name in row["run"]}
        stored.setdefault("evidence", _implied_evidence(stored["networks"], stored.get("profile_columns", {})))
        runs.append(RunInfo(**{each.name: stored[each.name] for each in fields(RunInfo) if each.name in stored}))
    return [run for run in runs if pair is None or run.networks == sorted(pair)]


def command_for(run: RunInfo, networks: int, verb: str | None = None) -> str:
    """The command that repeats a run without undoing its search for duplicates. `networks` is how many are loaded."""
    a, b = run.networks
    flags = [f" --duplicates {name}" for name in run.options.get("duplicates", ())]
    if a == b and networks > 1 and not flags:
        flags = [f" --duplicates {a}"]
    return f"linkctl {verb or run.method}{''.join(flags)}"


def networks_with_duplicates(store: Store) -> set[str]:
    """Where a person may have several accounts: a run has looked for duplicates there, or some are known."""
    return networks_searched(list_runs(store)) | networks_doubled(known_pairs(store))


def networks_searched(runs: list[RunInfo]) -> set[str]:
    return {run.networks[0] for run in runs if run.networks[0] == run.networks[1]}


def _implied_evidence(networks: list[str], columns: dict[str, str]) -> dict[str, dict[str, Any]]:
    """0.2.0 stored no labels. It wrote two paired titles as `x=y`, and a group of columns as `x, y, z`."""
    titles = {
        "neighbours": "matched neighbours",
        "circle": "matched accounts two and three hops out",
        "shape": "degrees and position",
        "elsewhere": "links through other networks",
    }
    labels = {name: EvidenceLabel(title) for name, title in titles.items()}
    for number, (title, kind) in enumerate(columns.items()):
        ends = [(part.partition("=")[0], part.rpartition("=")[2]) for part in title.split(", ")]
        sources = {
            name: list(dict.fromkeys([title, *(end[side] for end in ends)])) for side, name in enumerate(networks)
        }
        labels[f"profile_{number}"] = EvidenceLabel(title, kind, sources)
    return {name: asdict(label) for name, label in labels.items()}


def saving(run: RunInfo) -> tuple[str, Row]:
    """The statement that stores this record, to be run with others."""
    properties = asdict(run)
    properties |= {name: json.dumps(properties[name], default=lambda value: value.tolist()) for name in _JSON_FIELDS}
    return statement("results/save_run"), {"properties": properties}


def deleting(runs: list[RunInfo]) -> tuple[str, Row]:
    return retiring("LinkctlRun", ["id"], [run.id for run in runs])


def inputs_digest(a: NetworkInfo, b: NetworkInfo, known: list[NamedLink]) -> str:
    """Known pairs into a third network count too, since they can chain."""
    names = a.name, b.name
    touches = (one in names or other in names for one, _, other, _, _ in known)
    touching = as_columns([*PAIR, "origin"], [*compress(known, touches)])
    return digest(a.pending or a.fingerprint, b.pending or b.fingerprint, touching)


def is_stale(run: RunInfo, networks: dict[str, NetworkInfo], known: list[NamedLink]) -> bool:
    """Have the networks, seeds or decisions changed since this run?"""
    a, b = (networks[name] for name in run.networks)
    return run.inputs != inputs_digest(a, b, known)
