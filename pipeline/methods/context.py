"""What a method is given besides its task."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from linkctl.model.matching import Louvain, Task
from linkctl.model.network import Network
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import SILENT, Progress

if TYPE_CHECKING:
    from linkctl.pipeline.evidence.protocol import Evidence
    from linkctl.pipeline.learning.checkpoint import Checkpoint

EvidenceMaker = Callable[[Any], "Evidence"]  # it is given the task; a subclass of `Evidence` will do


class Checkpoints(Protocol):
    """Earlier runs, by the names of their two networks. A dict will do."""

    def get(self, pair: tuple[str, str], /) -> Checkpoint | None: ...

    def __setitem__(self, pair: tuple[str, str], checkpoint: Checkpoint | None, /) -> None: ...


def _local_louvain(network: Network) -> np.ndarray:
    from linkctl.pipeline.blocking.communities import local_louvain

    return local_louvain(network)


@dataclass(frozen=True)
class Context:
    options: UiutdcOptions = field(default_factory=UiutdcOptions)
    louvain: Louvain = _local_louvain
    progress: Progress = SILENT
    evidence: Sequence[EvidenceMaker] = ()  # further kinds
    checkpoints: Checkpoints | None = None  # with these, a method that can will update its last run
    inferred: Mapping[Task, np.ndarray] = field(default_factory=dict)  # another method's sure links, to rank from
