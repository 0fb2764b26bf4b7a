"""Which networks some records' neighbours and things can be compared with, and how."""

from dataclasses import dataclass

import numpy as np

from linkctl.model.network import USE_DETAILS
from linkctl.pipeline.lookup.loaded import Loaded, Records
from linkctl.pipeline.records.fields import EDGES, THINGS
from linkctl.pipeline.records.newcomers import Given


@dataclass(frozen=True)
class Comparison:
    own: int  # the network that the records are of, or are taken to be like
    other: int
    edges: bool
    directed: bool
    kinds: tuple[str, ...]
    details: frozenset[str]  # which of time and place their uses have


@dataclass(frozen=True)
class Question:
    """Each has a ranker of its own, whose stand-ins show no more than the records do."""

    comparison: Comparison
    competes: bool  # with the accounts of its own network, since a person has only one there
    profile: bool  # any part stands for a whole one: the record model's odds already say how much it tells
    sets: frozenset[tuple[str, str]]  # the record model's fields of things and neighbours, where it has a say

    def shows(self, field: tuple[str, str]) -> bool:
        return field in self.sets if field[1] in (THINGS, EDGES) else self.profile


def questions(loaded: Loaded, records: Records, given: Given) -> list[Question]:
    sets = frozenset(field for field in given if field[1] in (THINGS, EDGES))
    competes = records.network is not None and not loaded.has_duplicates(records.network)
    found = [each for other in range(len(loaded.names)) if (each := _comparison(loaded, records, other))]
    # Inside a network there is nothing to learn from, so its own neighbours are the last resort.
    across = [each for each in found if each.own != each.other]
    return [Question(each, competes, len(given) > len(sets), sets) for each in (across if across or given else found)]


def _comparison(loaded: Loaded, records: Records, other: int) -> Comparison | None:
    edges, kinds = records.edges, records.kinds & loaded.kinds[other]
    if records.network is not None:
        own = records.network
    elif edges is not None:
        own = int(np.bincount(loaded.network[edges["account"]]).argmax())
    else:
        own = next((side for side, its in enumerate(loaded.kinds) if side != other and kinds & its), other)
    networks = loaded.networks[own], loaded.networks[other]
    kinds = kinds & loaded.kinds[own] if own != other else set()
    details = frozenset(title for title in USE_DETAILS if records.things is not None and title in records.things)
    if edges is None or not all(len(network.source) for network in networks):
        return Comparison(own, other, False, False, tuple(sorted(kinds)), details) if kinds else None
    directed = not (any(network.undirected for network in networks) or (edges["out"] & edges["in"]).all())
    return Comparison(own, other, True, directed, tuple(sorted(kinds)), details)
