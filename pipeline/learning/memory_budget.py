"""What a run needs of memory. One that cannot fit is refused before it starts."""

from linkctl.model.errors import LinkctlError
from linkctl.model.machine import memory
from linkctl.model.matching import Task
from linkctl.pipeline.learning.learner import fold_count
from linkctl.pipeline.threads import parts_at_once, thread_count

# A little above what runs on several shapes of graph took, from 10,000 accounts to five million.
FIXED_BYTES, BYTES_PER_ACCOUNT, BYTES_PER_EDGE = 300_000_000, 600, 100
# For what is being worked on: all of it, or the parts that run at once, with their borders.
WORKING_BYTES_PER_ACCOUNT, WORKING_BYTES_PER_EDGE = 900, 100
# For profiles, from a run with 100 columns that took 1 GB.
# Each thread holds the features of a block of pairs, which grow with the columns.
BYTES_PER_CELL, BYTES_PER_COLUMN_AND_THREAD = 600, 3_000_000
BYTES_PER_USE = 450  # of a thing with a time and a place
BYTES_PER_ACCOUNT_AND_FOLD = 250  # each further fold keeps its own scores: about five pairs an account
BORDER = 2  # a part with its border takes about so many times its share
ACCOUNTS_PER_BLOCK = 1000  # about so many propose a block's worth of pairs


def memory_needed(task: Task, parts: int = 1) -> int:
    """Beyond the networks themselves."""
    networks = task.networks
    accounts, edges = sum(each.size for each in networks), sum(len(each.source) for each in networks)
    uses = sum(len(each.things) for each in networks if each.things is not None)
    columns = min(len(each.profiles.columns) for each in networks)  # a column needs a partner
    threads = min(thread_count(), accounts // ACCOUNTS_PER_BLOCK + 1)
    profiles = columns * (BYTES_PER_CELL * accounts + BYTES_PER_COLUMN_AND_THREAD * threads)
    at_once = 1 if parts == 1 else min(parts_at_once(), parts) * BORDER / parts
    working = int(at_once * (WORKING_BYTES_PER_ACCOUNT * accounts + WORKING_BYTES_PER_EDGE * edges))
    kept = BYTES_PER_ACCOUNT * accounts + BYTES_PER_EDGE * edges + BYTES_PER_USE * uses
    if not task.is_inside and edges:
        kept += BYTES_PER_ACCOUNT_AND_FOLD * accounts * (fold_count(len(task.seeds)) - 1)
    return FIXED_BYTES + kept + working + profiles


def check_memory(task: Task, parts: int = 1) -> None:
    needed, available = memory_needed(task, parts), memory().available
    if needed > available:
        raise LinkctlError(
            f"Linking {task.a.name} and {task.b.name} needs about {needed / 1e9:.1f} GB of memory, and "
            f"{available / 1e9:.1f} GB is free. "
            "Close other programs, use a larger machine or container, or link smaller parts."
        )


def fits_in_one_piece(task: Task) -> bool:
    return memory_needed(task) <= memory().available
