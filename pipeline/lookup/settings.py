"""The tuned numbers of a look-up, each with its reason. `benchmarks/find.py` measures the whole."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LookupSettings:
    # Searching. These bound a look-up's work, however many accounts there are.
    window: int = 400  # accounts on either side of a record's place in each sorted field
    most_holders: int = 1000  # a neighbour, thing or word that more accounts have proposes nobody
    candidates: int = 30  # accounts that each search keeps for a record
    shortlist: int = 200  # the same, before those that others have claimed are marked down
    vector_cells: int = 4  # the cells of vectors that are searched
    records_in_a_block: int = 1000

    # Reading a record. Its cells are read beside this many of a loaded column's, which show that column's conventions.
    examples: int = 40

    # The prior. A record of no network is taken to be someone loaded as often as not.
    present: float = 0.5
    # A further account of a network has a partner as often as the others do, but no more often than this.
    most_present: float = 0.9
    # However sure its link, an account stays open to a far better claim.
    least_available: float = 0.001

    # Training. So many accounts with a partner, and as many without, stand in for newcomers.
    stand_ins: int = 1500
    fits: int = 5  # each takes a few steps, from where the last one ended

    # The answer.
    least_probability: float = 0.01
    least_reason: float = 0.3  # in log odds


LOOKUP = LookupSettings()
