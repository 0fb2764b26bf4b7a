"""Back up and restore the managed database."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from linkctl.api.db import closed, require_managed
from linkctl.api.erase import erase
from linkctl.api.updates import forget_models
from linkctl.api.workspace import Workspace
from linkctl.loaders.writing import check_target, drafting
from linkctl.model.errors import BusyError, InputError, LinkctlError
from linkctl.model.progress import SILENT, Progress
from linkctl.server.replacing import dump, load_dump, successor
from linkctl.store.accounts import read_accounts
from linkctl.store.erased import Blocklist, adopt_blocklists, all_blocklists, by_network
from linkctl.store.history import scrub_blocked
from linkctl.store.registry import list_networks

ELSEWHERE = "Use `neo4j-admin database dump` and `load` there, or your provider's snapshots."


@dataclass(frozen=True)
class Backup:
    file: Path
    bytes: int


@dataclass(frozen=True)
class Restored:
    file: Path
    networks: list[str]
    erased_again: int  # accounts in the backup that had been erased from the workspace since


def backup_database(
    path: str | PathLike[str], *, replace: bool = False, workspace: Workspace | None = None, progress: Progress = SILENT
) -> Backup:
    """Write the whole managed database to one file, which only its owner can read. It holds no login.

    The database is stopped meanwhile. A file that exists needs `replace`.
    """
    workspace, file = require_managed(workspace, "backs up", ELSEWHERE), Path(path)
    check_target(file)
    if file.exists() and not replace:
        raise InputError(f"{file} exists already. Choose another name, or add --replace.")
    was_running = workspace.server.running()
    with closed(workspace, progress), drafting(file) as draft:
        dump(workspace.server, draft, progress)
        draft.chmod(0o600)
    if was_running:
        workspace.server.start(progress)
    return Backup(file, file.stat().st_size)


def restore_database(
    path: str | PathLike[str], *, replace: bool = False, workspace: Workspace | None = None, progress: Progress = SILENT
) -> Restored:
    """Put a backup in the managed database's place, once it has been opened and checked. Logins stay as they are.

    A workspace that has a database needs `replace`. Accounts that were erased from it stay erased.
    """
    workspace, file = require_managed(workspace, "restores", ELSEWHERE), Path(path)
    if not file.is_file():
        raise InputError(f"{file}: there is no such file. Give one that `linkctl db backup` wrote.")
    if workspace.server.files.has_data and not replace:
        raise InputError(f"This would replace all that the database in {workspace.home} holds. Pass replace=True.")
    server = workspace.server
    with server.control():
        blocklists = _erased_so_far(workspace, progress)
        with server.offline(), successor(server) as new:
            progress.say(f"Opening {file} in a temporary database")
            load_dump(new, file, progress)
            networks, erased = _keep_erased(Workspace(workspace.home, new.start()), blocklists)
            forget_models(workspace)
    return Restored(file, networks, erased)


def _erased_so_far(workspace: Workspace, progress: Progress) -> list[Blocklist]:
    if not workspace.server.files.has_data:
        return []
    try:
        with workspace.store(progress, write=True) as store:
            return all_blocklists(store)
    except BusyError, InputError:
        raise
    except LinkctlError as error:  # which may be the very reason for the restore
        progress.warn(f"The present database cannot be read, so repeat any erasure made since the backup. {error}")
        return []


def _keep_erased(restored: Workspace, blocklists: list[Blocklist]) -> tuple[list[str], int]:
    """Returns the restored networks' names, and how many of their accounts had to go."""
    with restored.store(write=True) as store:
        networks, accounts = list_networks(store), []
        for name, blocklist in by_network(blocklists, networks).items():
            ids = read_accounts(store, networks[name]).ids
            accounts += [f"{name}:{account}" for account in ids[blocklist.holds(ids)]]
        adopt_blocklists(store, blocklists)
    if accounts:
        erase(accounts, relink=False, workspace=restored)
    with restored.store(write=True) as store:  # the history also names accounts that a load had removed by then
        for name, blocklist in by_network(blocklists, networks).items():
            scrub_blocked(store, name, blocklist)
    return list(networks), len(accounts)
