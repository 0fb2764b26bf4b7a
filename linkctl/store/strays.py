"""Clearing away what linkctl wrote on the user's nodes, once they are no accounts any more."""

from collections.abc import Sequence

import pandas as pd

from linkctl.cypher import statement
from linkctl.cypher.layouts import Layouts
from linkctl.model.progress import SILENT, Progress
from linkctl.store.batches import BATCH_ROWS, write_batches
from linkctl.store.database import Store
from linkctl.store.registry import NetworkInfo, list_networks


def remove_strays(
    store: Store, info: NetworkInfo, left_out: Sequence[str] = (), leaving: bool = False, progress: Progress = SILENT
) -> None:
    """From the nodes that lost the label, and those `left_out`; or from all, if the network is `leaving`."""
    networks = list_networks(store)
    layouts = Layouts(each.layout for each in networks.values() if not (leaving and each.name == info.name))
    values = {"network": info.name, "left_out": list(left_out)}
    pages = store.read(statement("attached/strays", any=layouts), leaving=leaving, limit=BATCH_ROWS, **values)
    links = pd.DataFrame({"link": [link for page in pages for link in page["link"]]})
    write_batches(store, statement("attached/remove_strays"), links, f"Unlinking {info.name}", progress, **values)
    identities = pd.DataFrame(store.read(statement("attached/stray_identities", any=layouts), **values)[0])
    write_batches(store, statement("attached/mend_identities", any=layouts), identities, **values)
