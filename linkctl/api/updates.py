"""The saved models from which `link` updates its last result, and what an update changed."""

import shutil
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from linkctl.api.tables import named_pairs
from linkctl.api.workspace import Workspace
from linkctl.model.matching import Pair, Task
from linkctl.model.options import UiutdcOptions
from linkctl.model.progress import Progress
from linkctl.pipeline.settings import SETTINGS
from linkctl.store.digests import digest

if TYPE_CHECKING:
    from linkctl.api.find_index import Index
    from linkctl.pipeline.learning.checkpoint import Checkpoint

OPTION_SETS_KEPT = 3
LEAST_CHANGE = 0.05  # in a link's probability, to be worth reporting

# What `find` keeps between look-ups, by server and database. It is here so that forgetting it needs no heavy import.
kept_index: dict[tuple[str, str], Index] = {}


class Models:
    """A folder for each database and set of options, with a file for each two networks."""

    def __init__(self, workspace: Workspace, options: UiutdcOptions, full: bool) -> None:
        self.home, self.full = workspace.home, full
        # The threshold is no part of the key: it is applied after scoring. Only 0 needs more pairs than are kept.
        trained = replace(options, threshold=float(options.threshold >= SETTINGS.smallest_belief))
        key = digest(version("linkctl"), workspace.database_key, repr(trained), repr(SETTINGS))
        self.folder = workspace.home / "models" / key
        self._loaded: dict[Pair, Checkpoint | None] = {}
        self._changed: dict[Pair, Checkpoint | None] = {}

    @property
    def exist(self) -> bool:
        """Whether an update is likely."""
        return not self.full and any(self.folder.glob("*.npz"))

    def get(self, pair: Pair) -> Checkpoint | None:
        from linkctl.pipeline.learning.checkpoint import load_checkpoint

        self._loaded[pair] = None if self.full else load_checkpoint(self._path(pair))
        return self._loaded[pair]

    def __setitem__(self, pair: Pair, checkpoint: Checkpoint | None) -> None:
        if checkpoint is None or checkpoint is not self._loaded.get(pair):
            self._changed[pair] = checkpoint

    def _path(self, pair: Pair) -> Path:
        return self.folder / f"{digest(*pair)}.npz"

    def save(self, progress: Progress) -> None:
        """Call it once the result is stored. Without the models, the next run is only slower."""
        from linkctl.pipeline.learning.checkpoint import save_checkpoint

        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.folder.mkdir(parents=True, exist_ok=True)
            (self.folder.parent / ".gitignore").write_text("*\n")
            for pair, checkpoint in self._changed.items():
                if checkpoint:
                    save_checkpoint(checkpoint, self._path(pair))
                else:
                    self._path(pair).unlink(missing_ok=True)
            self.folder.touch()
            folders = [each for each in self.folder.parent.iterdir() if each.is_dir()]
            for old in sorted(folders, key=lambda each: each.stat().st_mtime)[:-OPTION_SETS_KEPT]:
                shutil.rmtree(old)
        except OSError as error:
            progress.warn(f"Cannot save the model in {self.home}: {error.strerror}. The next run will be a full one.")


def forget_models(workspace: Workspace) -> None:
    """All that was built from accounts that are about to go: the checkpoints, and this process's index for `find`."""
    kept_index.clear()
    with suppress(FileNotFoundError):
        shutil.rmtree(workspace.home / "models")


def link_changes(task: Task, stored: pd.DataFrame, links: pd.DataFrame) -> pd.DataFrame:
    """Against the stored inferred links: `change` is came, went or changed, from `before` to `probability`."""
    stored = stored.rename(columns={"probability": "before"})
    both = stored.merge(links[["a", "b", "probability"]], how="outer", on=["a", "b"], indicator="side")
    change = np.select([both["side"] == "left_only", both["side"] == "right_only"], ["went", "came"], "changed")
    worth_saying = (change != "changed") | ((both["probability"] - both["before"]).abs() >= LEAST_CHANGE)
    return named_pairs(task.ids, both.assign(change=change)[worth_saying], ["change", "before", "probability"])
