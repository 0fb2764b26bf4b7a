"""`find` without its database."""

import pandas as pd

from linkctl.api.find_records import Asked
from linkctl.api.frames import read_frames
from linkctl.api.tasks import build_tasks
from linkctl.loaders.options import DETECT
from linkctl.model.options import ProfileOptions, UiutdcOptions
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.lookup.finder import Finder, Match
from linkctl.pipeline.lookup.loaded import Loaded


class Heard(Progress):
    def __init__(self):
        self.warnings = []

    def warn(self, message):
        self.warnings.append(message)


def finder_of(accounts=None, edges=None, things=None, seeds=None, **profile_options):
    """The seeds stand for what a run has found."""
    networks, known = read_frames(edges or {}, seeds, accounts or {}, False, DETECT, SILENT, things=things)
    tasks = build_tasks(networks, known)
    return Finder(Loaded(tasks, {}, UiutdcOptions(profiles=ProfileOptions(**profile_options))))


def ask(
    finder, records=None, network=None, neighbours=(), edges=None, things=None, ignore=(), progress=SILENT, **cells
):
    loaded = finder.loaded
    asked = Asked.read(records, cells, neighbours, edges, things, ignore, DETECT, progress)
    resolved = asked.among(loaded, network, progress)
    found = pd.DataFrame(finder.find(resolved, 5, progress), columns=Match._fields)
    names = pd.Index([f"{network.name}:{account}" for network in loaded.networks for account in network.ids])
    return found.assign(
        record=resolved.ids[found["record"].to_numpy(int)], account=names[found["account"].to_numpy(int)]
    )


def sure(found):
    return set(found.loc[found["probability"] >= 0.9, "account"])
