"""Writing decisions and undoing them, each time in one transaction.

An inferred link in a decision's way is noted on that link's candidate, in `displaced`, which the next run rewrites.
What else a decision replaces between its two accounts is kept on it, in `set_aside`. Neither holds an account's id.
"""

import json
from collections.abc import Collection, Sequence
from typing import Any

from linkctl.cypher import statement
from linkctl.cypher.layouts import mark
from linkctl.model.decision import Decision, Pair, Verdict, ordered
from linkctl.model.explanation import AccountRef, Link
from linkctl.model.methods import STORED_METHODS
from linkctl.store.database import Row
from linkctl.store.known_pairs import covers_a_seed, set_aside
from linkctl.store.lookup import Lookup, as_ref
from linkctl.store.registry import pair_statement

Step = tuple[str, Row]
Links = dict[Link, Row]  # inferred links that are not stored now, with the properties to store


def list_decisions(lookup: Lookup) -> list[Decision]:
    """In the order in which they were made."""
    rows = lookup.store.read(statement("known/decided", any=lookup.layouts))
    return [
        _as_decision(ordered(as_ref(row["a"]), as_ref(row["b"])), row["verdict"], row["properties"]) for row in rows
    ]


def read_decision(lookup: Lookup, pair: Pair) -> Decision | None:
    for row in _between(lookup, *pair):
        for verdict in ("review", "rejected"):
            if _origin(row) == verdict:
                return _as_decision(pair, verdict, row["properties"])
    return None


def write_decisions(lookup: Lookup, decisions: Sequence[Decision], displaced: list[Link], stand_ins: Links) -> None:
    """`displaced` are the inferred links in their way. The caller has checked for conflicts."""
    lookup.store.ensure(statement("known/create_index"))
    lookup.store.write_together(
        [
            *_displacing(lookup, displaced),
            *(step for decision in decisions for step in _deciding(lookup, decision)),
            *(_step(lookup, "create", *link.pair, "SAME_AS", properties=stored) for link, stored in stand_ins.items()),
        ]
    )


def remove_decisions(
    lookup: Lookup, decisions: Sequence[Decision], displaced: list[Link], needless: list[Link], revived: Links
) -> None:
    """Bring back what they replaced. `displaced` make way for a seed, and `needless` are stand-ins that go for good."""
    steps = [
        *_displacing(lookup, displaced),
        *(_step(lookup, "displace", *link.pair, properties=None) for link in needless),
    ]
    for decision in decisions:
        stored = _stored(lookup, decision)
        steps.append(_deleting(lookup, decision.pair, stored))
        steps += [
            _step(lookup, "create", *decision.pair, kind, properties=each) for kind, each in _back(lookup, stored)
        ]
    steps += [_step(lookup, "revive", *link.pair, properties=stored) for link, stored in revived.items()]
    lookup.store.write_together(steps)


def read_displaced(lookup: Lookup, accounts: Collection[AccountRef], decisions: Sequence[Decision]) -> Links:
    """The inferred links that any decision took from these accounts, and those that `decisions` have set aside."""
    notes = {
        decision.pair: properties["displaced"]
        for decision in decisions
        for _, properties in _back(lookup, _stored(lookup, decision))
        if "displaced" in properties
    }
    for account, row in lookup.read_each("decisions/displaced", accounts):
        notes[ordered(account, as_ref(row["other"]))] = row["properties"]
    return dict(_inferred(*pair, json.loads(note)) for pair, note in notes.items())


def read_stand_ins(lookup: Lookup, accounts: Collection[AccountRef]) -> Links:
    """The candidates among these accounts that their run could have written as links."""
    runs = {(*run.networks, run.method): run for run in lookup.runs if run.links is not None and run.estimate}
    found = []
    for account, row in lookup.read_each("decisions/likely", accounts):
        other = as_ref(row["other"])
        run = runs.get((account.network, other.network, row["method"]))
        if run and other in accounts and row["score"] >= run.options.get("threshold", 1):
            stored = {"origin": "inferred", "method": run.method, "run": run.id, "round": len(run.rounds) + 1}
            found.append(_inferred(account, other, stored | {"probability": row["score"], "stand_in": True}))
    return dict(found)


def _inferred(a: AccountRef, b: AccountRef, stored: Row) -> tuple[Link, Row]:
    link = Link(a, b, "inferred", stored.get("probability"), stored.get("round"), stand_in="stand_in" in stored)
    return link, stored


def _deciding(lookup: Lookup, decision: Decision) -> list[Step]:
    (a, b), rejected = decision.pair, decision.verdict == "rejected"
    rows = _between(lookup, a, b)
    replaced = [row for row in rows if _origin(row) == "seed" or (rejected and row["type"] == "CANDIDATE")]
    for row in replaced:  # these are about to be deleted, so the note goes into the copy
        if link := next((each for each in rows if _stands_on(each, row)), None):
            row["properties"]["displaced"] = json.dumps(link["properties"])
    properties: Row = {"by": decision.by, "at": decision.at, "microsecond": decision.microsecond}
    properties |= {} if rejected else {"origin": "review"}
    if replaced:
        runs = {run.method: run.id for run in lookup.runs_between(a.network, b.network)}
        kept = [[row["type"], row["properties"], runs.get(row["properties"].get("method"))] for row in replaced]
        properties["set_aside"] = json.dumps(kept)
    creating = _step(lookup, "create", a, b, "NOT_SAME_AS" if rejected else "SAME_AS", properties=properties)
    return [*(_deleting(lookup, decision.pair, row) for row in replaced), creating]


def _stored(lookup: Lookup, decision: Decision) -> Row:
    return next(row for row in _between(lookup, *decision.pair) if _origin(row) == decision.verdict)


def _back(lookup: Lookup, stored: Row) -> list[tuple[str, Row]]:
    """What a decision replaced, unless a later run has superseded that."""
    current = {None, *(run.id for run in lookup.runs)}
    return [(kind, properties) for kind, properties, run in set_aside(stored["properties"]) if run in current]


def _as_decision(pair: Pair, verdict: Verdict, stored: Row) -> Decision:
    moment = stored.get("at"), stored.get("microsecond") or 0
    return Decision(pair, verdict, stored.get("by"), *moment, over_seed=covers_a_seed(stored))


def _origin(row: Row) -> str | None:
    return "rejected" if row["type"] == "NOT_SAME_AS" else row["properties"].get("origin")


def _stands_on(link: Row, candidate: Row) -> bool:
    return _origin(link) == "inferred" and link["properties"].get("method") == candidate["properties"].get("method")


def _between(lookup: Lookup, a: AccountRef, b: AccountRef) -> list[Row]:
    cypher, values = _step(lookup, "between", a, b, methods=STORED_METHODS)
    return lookup.store.read(cypher, **values)


def _displacing(lookup: Lookup, links: list[Link]) -> list[Step]:
    return [
        _step(lookup, "displace", link.a, link.b, properties=json.dumps(row["properties"]))
        for link in links
        for row in _between(lookup, link.a, link.b)
        if _origin(row) == "inferred"
    ]


def _deleting(lookup: Lookup, pair: Pair, row: Row) -> Step:
    return _step(lookup, "delete", *pair, row["type"], link=row["link"])


def _step(lookup: Lookup, name: str, one: AccountRef, other: AccountRef, kind: str = "", **values: Any) -> Step:
    a, b = sorted((one, other))
    first, second = lookup.networks[a.network], lookup.networks[b.network]
    values |= {
        "a": first.layout.keys([a.id]),
        "b": second.layout.keys([b.id]),
        "mark": mark(first.layout, second.layout),
    }
    return pair_statement(f"decisions/{name}", first, second, Type=kind), values
