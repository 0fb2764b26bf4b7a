"""UIUTDC: rounds of ever coarser communities decide which accounts are compared."""

from linkctl.model.matching import Louvain, Matches, Task
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.communities import local_louvain
from linkctl.pipeline.published import published_uiutdc


def uiutdc(
    task: Task, options: UiutdcOptions, louvain: Louvain = local_louvain, progress: Progress = SILENT
) -> Matches:
    return published_uiutdc(task, options, louvain, progress)
