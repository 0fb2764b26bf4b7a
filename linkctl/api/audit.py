"""How much of a graph could be re-identified if it were published without names."""

from os import PathLike
from pathlib import Path

from linkctl.loaders.networks import NetworkSource, read_network
from linkctl.loaders.options import DETECT, ReadOptions
from linkctl.loaders.things import ThingsSource, each_table
from linkctl.loaders.writing import page_path, write_text
from linkctl.model.audit import Audit, AuditOptions
from linkctl.model.errors import InputError
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.evaluation.audit import audit_network
from linkctl.web.audit import audit_page


def audit(
    graph: NetworkSource | None,
    page: str | PathLike[str] | None = None,
    *,
    things: ThingsSource | None = None,
    options: AuditOptions | None = None,
    undirected: bool = False,
    read_options: ReadOptions = DETECT,
    progress: Progress = SILENT,
) -> Audit:
    """Count the accounts that a holder of an overlapping graph could name, and write an HTML `page` about it.

    `graph` is a path, a frame of edges or a networkx graph. The holder has a sample of the `things` too, and with
    those `graph` may be None. No database is used, and the result names no account or thing.
    """
    if graph is None and not each_table(things):
        raise InputError("Give the graph that you mean to publish, a table of things with --things, or both.")
    file = None if page is None else page_path(page)
    network, reports = read_network("graph", graph, things=things, undirected=undirected, options=read_options)
    for report in reports:
        for left_out in report.left_out:
            progress.warn(f"{report.origin}: left out {left_out.count:,} {left_out.reason}")
    result = audit_network(network, options or AuditOptions(), progress)
    if file:
        first = each_table(things)[0] if graph is None else graph
        name = Path(first).name if isinstance(first, str | PathLike) and str(first) != "-" else "A graph"
        write_text(audit_page(result, name), file)
    return result
