"""UIUTDC: rounds of ever coarser communities decide which accounts are compared."""

from threadpoolctl import threadpool_limits

from linkctl.model.matching import Louvain, Matches, Task
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.blocking import by_community
from linkctl.pipeline.communities import local_louvain
from linkctl.pipeline.learned.similarity import LearnedSimilarity
from linkctl.pipeline.published import published_uiutdc
from linkctl.pipeline.rounds import run_rounds

# Without a number of rounds: this many bring the communities down to one, and more follow while they help.
OPENING_ROUNDS = 3
# The learned score needs no protection from weak pairs, so its communities need only share a few matches.
EPSILON = 0.01


def uiutdc(
    task: Task, options: UiutdcOptions, louvain: Louvain = local_louvain, progress: Progress = SILENT
) -> Matches:
    if options.paper:
        return published_uiutdc(task, options, louvain, progress)
    # Our own threads share out the work. BLAS's would add up in an order that depends on their number.
    with threadpool_limits(1, "blas"):
        similarity = LearnedSimilarity(task, options, progress)
        plan = by_community(task, louvain, options.rounds or OPENING_ROUNDS, last_count=1, epsilon=EPSILON)
        return run_rounds(plan, similarity, progress)
