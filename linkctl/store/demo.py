"""The demo's networks, marked so that its invented people never mix with a user's data."""

from collections.abc import Sequence

from linkctl.cypher import statement
from linkctl.model.network import Network
from linkctl.model.progress import SILENT, Progress
from linkctl.store.database import Store
from linkctl.store.dropping import empty_network, unregister
from linkctl.store.loading import write_network
from linkctl.store.networks import fingerprint
from linkctl.store.registry import NetworkInfo, label_for, list_networks, loading, save_network

# The source whose hash is the network's own, so the mark lapses as soon as a user loads anything into it.
SOURCE = "linkctl demo"


def demo_networks(store: Store) -> list[NetworkInfo]:
    """The demo's networks, if no other is loaded. Once a user has built on them, they are the user's."""
    networks = list(list_networks(store).values())
    untouched = all(info.sources.get(SOURCE) == (info.pending or info.fingerprint) for info in networks)
    return networks if untouched else []


def is_free_for_demo(store: Store) -> bool:
    """Does the database hold nothing, or only an earlier demo?"""
    names = [info.name for info in demo_networks(store)]
    if len(names) != len(list_networks(store)):
        return False
    return not store.read(statement("demo/other_data"), networks=names)[0]["found"]


def remove_demo(store: Store, progress: Progress = SILENT) -> None:
    if networks := demo_networks(store):
        progress.say(f"Removing the demo's invented networks, {' and '.join(info.name for info in networks)}")
    for info in networks:
        empty_network(store, info, progress)
        unregister(store, info)


def write_demo(store: Store, networks: Sequence[Network], progress: Progress = SILENT) -> None:
    """Replace any earlier demo."""
    remove_demo(store)
    with loading(store, [network.name for network in networks]):
        for network in networks:
            mark = fingerprint(network)
            # Marked before the first account is written, so that an interrupted demo is still known for one.
            info = NetworkInfo(network.name, label_for(network.name), pending=mark, sources={SOURCE: mark})
            save_network(store, info)
            write_network(store, network, info.sources, progress)
