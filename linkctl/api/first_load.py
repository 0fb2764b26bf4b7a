"""A large first load into an empty managed database, by way of Neo4j's offline importer."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from linkctl.api.workspace import Workspace
from linkctl.model.errors import LinkctlError
from linkctl.model.network import Network
from linkctl.model.progress import Progress
from linkctl.server.importing import replace_by_import, transaction_log
from linkctl.store.database import Store
from linkctl.store.importing import is_alone, is_blank, is_importable, write_input
from linkctl.store.loading import check_limits
from linkctl.store.registry import check_names, label_for, list_networks

LEAST_ROWS = 1_000_000  # accounts and edges; below this, transactions finish sooner than the importer and a restart


def suits_importer(workspace: Workspace, networks: Collection[Network]) -> bool:
    """If the database is empty. Names that clash are left for the ordinary route to refuse."""
    rows = sum(network.size + len(network.source) for network in networks)
    distinct = len({label_for(network.name).casefold() for network in networks}) == len(networks)
    return not workspace.connection and rows >= LEAST_ROWS and distinct and all(map(is_importable, networks))


@contextmanager
def importing(workspace: Workspace, networks: Sequence[Network], progress: Progress) -> Iterator[tuple[Store, bool]]:
    """Yield the store, to finish the load in, and whether the importer has written to it."""
    for network in networks:
        check_limits(network)
    with ExitStack() as held:
        with workspace.server.control():
            imported = _import(workspace, networks, progress)
            store = held.enter_context(workspace.store(progress, write=True))
        unfinished = {name: not info.fingerprint for name, info in list_networks(store).items()}
        if unfinished != {network.name: True for network in networks if imported}:
            raise LinkctlError("Another linkctl command loaded a network meanwhile. Run this one again.")
        check_names(store, [network.name for network in networks])
        yield store, imported


def _import(workspace: Workspace, networks: Sequence[Network], progress: Progress) -> bool:
    server, log = workspace.server, {}
    if server.process() or server.files.has_data:
        with workspace.store(progress) as store:
            # In this order: a commit is in the log before it shows, and its transaction is open until it does.
            log = transaction_log(server)
            if not (is_alone(store) and is_blank(store)):
                return False
    progress.say("Importing into the empty database")
    with server.offline():
        if transaction_log(server) != log:
            return False
        try:
            replace_by_import(server, partial(write_input, networks), progress)
        except LinkctlError as error:
            progress.warn(f"The importer changed nothing, so the load goes through transactions. {error}")
            return False
    return True
