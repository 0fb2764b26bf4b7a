"""A large first load into an empty managed database, by way of Neo4j's offline importer."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

import numpy as np

from linkctl.api.workspace import Workspace
from linkctl.model.errors import LinkctlError
from linkctl.model.network import Network
from linkctl.model.progress import Progress
from linkctl.server.importing import replace_by_import, transaction_log
from linkctl.store.database import Store
from linkctl.store.importing import imported_nodes, is_alone, is_blank, is_importable, write_input
from linkctl.store.registry import check_names, list_networks

LEAST_ROWS = 1_000_000  # accounts and edges; below this, transactions finish sooner than the importer and a restart


def suits_importer(workspace: Workspace, store: Store, networks: Sequence[Network]) -> bool:
    rows = sum(network.size + len(network.source) for network in networks)
    return not workspace.connection and rows >= LEAST_ROWS and all(map(is_importable, networks)) and is_blank(store)


@contextmanager
def importing(
    workspace: Workspace, networks: Sequence[Network], progress: Progress
) -> Iterator[tuple[Store, dict[str, np.ndarray]]]:
    """Yield the store, to finish the load in, and each network's nodes. There are none if nothing was imported."""
    server, nodes = workspace.server, {}
    with ExitStack() as held:
        with server.control():
            # In this order: a commit is in the log before it shows, and its transaction is open until it does.
            with workspace.store(progress) as store:
                log = transaction_log(server)
                unused = is_alone(store) and is_blank(store)
            if unused:
                progress.say("Stopping the empty database, to import into it")
                with server.offline():
                    if transaction_log(server) == log and _import(workspace, networks, progress):
                        nodes = imported_nodes(networks)
            store = held.enter_context(workspace.store(progress, write=True))
        unfinished = {name: not info.fingerprint for name, info in list_networks(store).items()}
        if unfinished != dict.fromkeys(nodes, True):
            raise LinkctlError("Another linkctl command loaded a network meanwhile. Run this one again.")
        check_names(store, [network.name for network in networks])
        yield store, nodes


def _import(workspace: Workspace, networks: Sequence[Network], progress: Progress) -> bool:
    try:
        replace_by_import(workspace.server, partial(write_input, networks))
    except LinkctlError as error:
        progress.warn(f"The importer changed nothing, so the load goes through transactions. {error}")
        return False
    return True
