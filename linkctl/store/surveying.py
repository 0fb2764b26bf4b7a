"""Looking at the user's own nodes before a run reads them, since their application may have changed anything."""

import re
from dataclasses import replace

import numpy as np

from linkctl.cypher import shortest, statement
from linkctl.cypher.layouts import OUR_LABELS
from linkctl.model.errors import InputError
from linkctl.model.thing_titles import LAT, LON, TIME, usual_kind
from linkctl.model.titles import fold
from linkctl.store.accounts import Accounts
from linkctl.store.database import Row, Store
from linkctl.store.properties import is_titled
from linkctl.store.registry import NetworkInfo, census, list_networks
from linkctl.store.things import as_seconds

SAMPLE = 1_000
LONGEST_NUMBER_LIST = 32  # a longer one is an embedding or a file's bytes
SECRET = r".*(passw(or)?d|passhash|secret|apikey|privatekey|credential|token).*|pwd?(hash)?|pass|pin|salt|otp|cvv"
ID_TITLES = ("{label}(id|no|nr|number|key|code)", "id", "uu?id|guid|key|no|nr|number", ".*id")
TELLING_ID = "e?mail(address)?|(user|screen)name|handle|login|phone(number)?"  # an id that is evidence too
VALUE_TITLES = ("value|{label}", *ID_TITLES[:2], "address|fingerprint|hash|code|number", "name|title", ".*")


def surveyed(store: Store, info: NetworkInfo) -> NetworkInfo:
    """With all that reading the network needs to know."""
    attached = info.attached
    assert attached
    found = {row["key"]: row for row in store.read(statement("attached/properties", network=info.layout))}
    columns = [key for key, row in found.items() if is_profile(key, row["numbers"])]
    columns = [key for key in columns if key != attached.id or is_titled(key, TELLING_ID)]
    columns = columns if attached.properties is None else sorted(attached.properties)
    (details,) = store.read(statement("attached/edge_details", network=info.layout))
    uses = store.read(statement("attached/thing_labels", network=info.layout)) if attached.things else []
    labels = sorted({min(row["labels"]) for row in uses if row["labels"] and not {*row["labels"]} & {*OUR_LABELS}})
    properties = {label: label_properties(store, label) for label in labels}
    use_properties = _use_properties(store, info, uses, [row for rows in properties.values() for row in rows])
    return replace(
        info,
        census=census(store, info),
        columns=columns,
        profile_length=int(sum(found[key]["length"] for key in columns if key in found)),
        whole_ids=attached.id in found and not found[attached.id]["texts"],
        thing_labels={
            label: [usual_kind(fold(label)) or fold(label), unique_property(store, label, rows, VALUE_TITLES) or ""]
            for label, rows in properties.items()
        },
        use_properties=use_properties,
        dated_or_placed=bool(use_properties),
        **details,
    )


def is_profile(key: str, numbers: int = 0) -> bool:
    """Whether a property is used without being asked for. A secret would otherwise reach explanations and exports."""
    return numbers <= LONGEST_NUMBER_LIST and not is_titled(key, SECRET)


def label_properties(store: Store, label: str) -> list[Row]:
    return store.read(statement("attached/label_properties", Label=label), limit=SAMPLE)


def property_names(store: Store, label: str) -> list[str]:
    others = [*OUR_LABELS, *(info.label for info in list_networks(store).values() if not info.attached)]
    return [row["key"] for row in store.read(statement("attached/property_names", Label=label), other_labels=others)]


def indexed_properties(store: Store, label: str) -> dict[str, bool]:
    """Each with whether a constraint keeps it unique."""
    return {row["key"]: row["is_unique"] for row in store.read(statement("attached/indexes"), label=label)}


def unique_property(store: Store, label: str, properties: list[Row], titles: tuple[str, ...]) -> str | None:
    """The one that best tells a label's nodes apart. `titles` are patterns, the likeliest first."""
    usable = [row["key"] for row in properties if row["share"] > 0.9 and row["is_distinct"] and row["is_plain"]]
    constrained = [key for key, is_unique in indexed_properties(store, label).items() if is_unique and key in usable]
    patterns = [pattern.format(label=re.escape(fold(label))) for pattern in titles]
    titled = [key for pattern in patterns for key in usable if is_titled(key, pattern)]
    for key in filter(is_profile, dict.fromkeys([*titled, *constrained])):
        if key in constrained or store.read(statement("attached/is_unique", Label=label, Key=key))[0]["is_unique"]:
            return key
    return None


def _use_properties(store: Store, info: NetworkInfo, uses: list[Row], of_things: list[Row]) -> dict[str, str]:
    examples = {key: value for row in reversed(uses) for key, value in zip(row["keys"], row["values"], strict=True)}
    found: dict[str, str] = {}
    for key in (key for key in sorted(examples) if is_titled(key, TIME)):
        if np.isfinite(as_seconds([examples[key]])[0]):
            found.setdefault("time", key)
        else:
            store.warn(f"{info.name}: the {key} of its things is not read. Store it as a date, or as ISO text.")
    keys = [*sorted(examples), *(row["key"] for row in of_things)]
    points = [*(key for row in uses for key in row["points"]), *(row["key"] for row in of_things if row["is_point"])]
    lat, lon = ([*(key for key in keys if is_titled(key, pattern)), *points] for pattern in (LAT, LON))
    return found | ({"lat": lat[0], "lon": lon[0]} if lat and lon else {})


def check_nodes(store: Store, info: NetworkInfo, accounts: Accounts, is_new: bool) -> None:
    """Say which nodes a run leaves out and why, and whether an index is missing.

    For a network that `is_new`, repeated ids or no account at all are more likely a wrong option, and are refused.
    """
    assert info.attached
    key, nodes, left_out = info.attached.id, f":{info.label} nodes", accounts.left_out
    if len(repeated := left_out[left_out["reason"] == "repeated"]):
        ids = repeated["id"].drop_duplicates().sort_values()
        problem = f"{info.name}: {len(repeated):,} {nodes} share their {key} with another, such as {ids.iloc[0]!r}."
        if is_new:
            raise InputError(f"{problem} Give each its own, or choose another property with --id.")
        store.warn(f"{problem} They are left out until each has its own.")
    problems = []
    idless = left_out.loc[left_out["reason"] == "no id", "node"].tolist()
    cypher = statement("attached/left_out", network=info.layout)
    for row in store.read(cypher, node=idless, labels=info.other_labels) if idless else ():
        cause = (
            f"also have the label :{row['other']}" if row["other"] else f"have no {key} that is text or a whole number"
        )
        example = f"{key} {row['id']!r}" if row["id"] else f"element id {row['node']}"
        problems.append(f"{info.name}: {row['count']:,} of the {nodes} {cause}, such as the one with the {example}.")
    if is_new and problems and accounts.ids.empty:
        raise InputError(f"{problems[0]} That leaves no account, so check --label and --id.")
    for problem in problems:
        store.warn(f"{problem} They are left out.")
    if key not in indexed_properties(store, info.label):
        store.warn(
            f"{info.name}: no index finds a :{info.label} by its {key}, so explain, review and each decision read them "
            f"all. To add one, run: CREATE INDEX FOR (n:{shortest(info.label)}) ON (n.{shortest(key)})"
        )
