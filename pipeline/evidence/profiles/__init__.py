"""Profile columns as evidence."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from linkctl.pipeline.evidence.protocol import Evidence
    from linkctl.pipeline.prepared_task import PreparedTask


def prepare(task: PreparedTask) -> list[Evidence]:
    from linkctl.pipeline.evidence.profiles.evidence import column_evidence

    return column_evidence(task)
