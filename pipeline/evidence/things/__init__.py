"""Devices, places, groups and items as evidence."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linkctl.pipeline.evidence.protocol import Evidence
    from linkctl.pipeline.prepared_task import PreparedTask


def prepare(task: PreparedTask) -> list[Evidence]:
    from linkctl.pipeline.evidence.things.evidence import thing_evidence

    return thing_evidence(task, task.training_pairs)
