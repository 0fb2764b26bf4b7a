"""Remove a network."""

import dataclasses
from dataclasses import dataclass

from linkctl.api.identities import refresh_people
from linkctl.api.updates import forget_models
from linkctl.api.workspace import Workspace
from linkctl.model.progress import SILENT, Progress
from linkctl.store.dropping import empty_network, unregister
from linkctl.store.known import read_known
from linkctl.store.registry import find_network


@dataclass(frozen=True)
class Dropped:
    network: str
    accounts: int
    edges: int
    seeds: int
    decisions: int
    markers: int = 0  # accounts that stay as bare :LinkctlRemoved nodes, for other people's relationships
    uses: int = 0  # of things
    attached: bool = False  # if so, its accounts, edges and things are the user's, and stay


def drop(
    name: str, *, dry_run: bool = False, workspace: Workspace | None = None, progress: Progress = SILENT
) -> Dropped:
    """Remove a network with its seeds, decisions, links, candidates and the things that no other network has.

    Of an attached network, only what linkctl added goes. `dry_run` only counts them.
    """
    workspace = workspace or Workspace()
    with workspace.used_store(progress, write=not dry_run) as store:
        info = find_network(store, name)
        known = read_known(store)
        origins = known.loc[(known["network_a"] == info.name) | (known["network_b"] == info.name), "origin"]
        seeds = int((origins == "seed").sum())
        dropped = Dropped(
            info.name,
            info.accounts,
            info.edges,
            seeds,
            len(origins) - seeds,
            uses=info.uses,
            attached=bool(info.attached),
        )
        if dry_run:
            return dropped
        forget_models(workspace)
        markers = empty_network(store, info, progress)
        refresh_people(store, progress=progress)
        unregister(store, info)
        return dataclasses.replace(dropped, markers=markers)
