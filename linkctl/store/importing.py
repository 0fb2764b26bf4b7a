"""A first load as files for Neo4j's offline importer.

They hold the accounts and edges, and register each network as `loading`. That is a state which an interrupted load
can also leave, so the same `ingest` completes it. Profiles, whose text may be anything, follow in transactions.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from linkctl.cypher import statement
from linkctl.model.network import Network
from linkctl.store.database import FORMAT, Store
from linkctl.store.gds import has_gds
from linkctl.store.networks import fingerprint
from linkctl.store.registry import label_for

LONGEST_TYPE = 10_000  # far within the importer's buffer


def is_blank(store: Store) -> bool:
    """Would nothing be lost if the server were restarted on a new database?"""
    is_empty = _passes(store, "blank") and _passes(store, "plain_schema")
    return is_empty and (not has_gds(store) or _passes(store, "no_projections"))


def is_alone(store: Store) -> bool:
    """Is no other transaction open?"""
    return _passes(store, "alone")


def is_importable(network: Network) -> bool:
    """Whether the importer's CSV carries its ids, types and weights exactly."""
    types = pd.Index([] if network.type is None else network.type.categories, dtype="str")
    if any(texts.str.contains(r"^$|[\x00-\x1f]").any() for texts in (network.ids, types)):
        return False
    return not (types.str.len() > LONGEST_TYPE).any() and (network.weight is None or not np.isinf(network.weight).any())


def write_input(networks: Sequence[Network], folder: Path) -> list[str]:
    """Returns the importer's options for the files, which are relative to the folder."""
    options: list[str] = []

    def add(option: str, columns: dict[str, object]) -> None:
        name = f"input-{len(options)}.csv"
        with (folder / name).open("wb") as file:
            file.write(",".join(columns).encode() + b"\n")
            table = pa.Table.from_pandas(pd.DataFrame(columns), preserve_index=False)
            csv.write_csv(table, file, csv.WriteOptions(include_header=False))
        options.append(f"--{option}=./{name}")

    free = 0  # the importer's files name each node by a number
    for network in networks:
        node, labels = np.arange(free, free + network.size), f"Account;{label_for(network.name)}"
        free += network.size
        add("nodes", {":ID": node, ":LABEL": labels, "network": network.name, "id": network.ids})
        if len(network.source):
            details = {"weight:double": network.weight, "type": network.type}
            ends = {":START_ID": node[network.source], ":END_ID": node[network.target]}
            add("relationships=FOLLOWS", ends | {key: value for key, value in details.items() if value is not None})
    add("nodes=LinkctlStore", {":ID": [free], "id": "store", "format:long": FORMAT})
    for position, network in enumerate(networks, 1):
        add("nodes=LinkctlNetwork", {":ID": [free + position], "position:long": position, **_registration(network)})
    return options


def _registration(network: Network) -> dict[str, object]:
    return {
        "name": network.name,
        "label": label_for(network.name),
        "state": "loading",
        "pending": fingerprint(network),
        "weighted:boolean": network.weight is not None,
        "typed:boolean": network.type is not None,
        "sources": "{}",
    }


def _passes(store: Store, check: str) -> bool:
    return store.read(statement(f"importing/{check}"))[0]["passed"]
