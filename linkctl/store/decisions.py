"""Writing a decision and undoing it, each in one transaction.

An inferred link in a decision's way is noted on that link's candidate, in `displaced`, which the next run rewrites.
What else a decision replaces between its two accounts is kept on it, in `set_aside`. Neither holds an account's id.
"""

import json
from typing import Any

from linkctl.cypher import statement
from linkctl.model.explanation import AccountRef, Link
from linkctl.store.database import Row
from linkctl.store.lookup import Lookup, as_ref

Step = tuple[str, Row]


def list_decisions(lookup: Lookup) -> list[Link]:
    """Oldest first."""
    rows = lookup.store.read(statement("decisions/list"), labels=lookup.labels, names=lookup.names)
    return [Link(as_ref(row["a"]), as_ref(row["b"]), **row["link"]) for row in rows]


def write_decision(lookup: Lookup, decision: Link, displaced: list[Link]) -> None:
    """`displaced` are the inferred links in its way. The caller has checked for conflicts."""
    a, b, rejected = decision.a, decision.b, decision.origin == "rejected"
    rows = _between(lookup, a, b)
    replaced = [row for row in rows if _origin(row) == "seed" or (rejected and row["type"] == "CANDIDATE")]
    for row in replaced:  # these are about to be deleted, so the note goes into the copy
        if link := next((each for each in rows if _stands_on(each, row)), None):
            row["properties"]["displaced"] = json.dumps(link["properties"])
    properties = {"by": decision.by, "at": decision.at} | ({} if rejected else {"origin": "review"})
    if replaced:
        runs = {run.method: run.id for run in lookup.runs_between(a.network, b.network)}
        kept = [[row["type"], row["properties"], runs.get(row["properties"].get("method"))] for row in replaced]
        properties["set_aside"] = json.dumps(kept)
    creating = _step(lookup, "create", a, b, "NOT_SAME_AS" if rejected else "SAME_AS", properties=properties)
    lookup.store.ensure(statement("known/create_index"))
    lookup.store.write_together([*_displacing(lookup, displaced), *map(_deleting, replaced), creating])


def replaced_a_seed(lookup: Lookup, decision: Link) -> bool:
    return any(properties.get("origin") == "seed" for _, properties, _ in _set_aside(_stored(lookup, decision)))


def remove_decision(lookup: Lookup, decision: Link, displaced: list[Link]) -> None:
    """Bring back what it replaced, unless a later run has superseded that. `displaced` make way for a seed."""
    a, b, stored = decision.a, decision.b, _stored(lookup, decision)
    current = {None, *(run.id for run in lookup.runs)}
    back = [(kind, properties) for kind, properties, run in _set_aside(stored) if run in current]
    waiting = [(a, b, properties["displaced"]) for _, properties in back if "displaced" in properties]
    waiting += _displaced_from(lookup, a, b.network) + _displaced_from(lookup, b, a.network)
    lookup.store.write_together(
        [
            _deleting(stored),
            *_displacing(lookup, displaced),
            *(_step(lookup, "create", a, b, kind, properties=properties) for kind, properties in back),
            *(_step(lookup, "revive", one, other, properties=json.loads(link)) for one, other, link in waiting),
        ]
    )


def _origin(row: Row) -> str | None:
    return "rejected" if row["type"] == "NOT_SAME_AS" else row["properties"].get("origin")


def _stands_on(link: Row, candidate: Row) -> bool:
    return _origin(link) == "inferred" and link["properties"].get("method") == candidate["properties"].get("method")


def _between(lookup: Lookup, a: AccountRef, b: AccountRef) -> list[Row]:
    cypher, values = _step(lookup, "between", a, b)
    return lookup.store.read(cypher, **values)


def _stored(lookup: Lookup, decision: Link) -> Row:
    return next(row for row in _between(lookup, decision.a, decision.b) if _origin(row) == decision.origin)


def _set_aside(decision: Row) -> list[tuple[str, Row, str | None]]:
    """Each relationship's type and properties, and the run that it belonged to, if any."""
    return json.loads(decision["properties"].get("set_aside", "[]"))


def _displaced_from(lookup: Lookup, account: AccountRef, other: str) -> list[tuple[AccountRef, AccountRef, str]]:
    cypher = statement("decisions/displaced", Network=lookup.labels[account.network])
    rows = lookup.store.read(cypher, network=account.network, id=account.id, other_label=lookup.labels[other])
    return [(account, AccountRef(other, row["id"]), row["properties"]) for row in rows]


def _displacing(lookup: Lookup, links: list[Link]) -> list[Step]:
    return [
        _step(lookup, "displace", link.a, link.b, properties=json.dumps(row["properties"]))
        for link in links
        for row in _between(lookup, link.a, link.b)
        if _origin(row) == "inferred"
    ]


def _deleting(row: Row) -> Step:
    return statement("results/delete", Type=row["type"]), {"link": [row["link"]]}


def _step(lookup: Lookup, name: str, one: AccountRef, other: AccountRef, kind: str = "", **values: Any) -> Step:
    a, b = sorted((one, other))
    cypher = statement(f"decisions/{name}", A=lookup.labels[a.network], B=lookup.labels[b.network], Type=kind)
    return cypher, {"a": vars(a), "b": vars(b), **values}
