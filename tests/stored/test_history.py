from pathlib import Path

import pandas as pd
import pytest

import linkctl

STORED = Path(__file__).with_name("format-1") / "store.dump"
WHO = ["id_a", "id_b", "by", "at"]


@pytest.mark.slow
def test_the_history_has_format_1_s_decisions_and_a_restore_brings_back_no_erased_entry():
    linkctl.restore_database(STORED)
    history = linkctl.export("history")
    decided = history[history["event"].isin(["confirmed", "rejected"])]
    assert decided[WHO].to_numpy().tolist() == linkctl.decisions()[WHO].to_numpy().tolist() != []

    linkctl.ingest({"club": pd.DataFrame({"source": ["stays", "stays"], "target": ["leaves", "too"]})})
    linkctl.reject("club:leaves", "twitter:ada", reason="her uncle")
    linkctl.reject("club:leaves", "twitter:ada", undo=True)
    linkctl.ingest({"club": pd.DataFrame({"source": ["stays"], "target": ["too"]})}, replace=True, allow_loss=True)
    assert "her uncle" in linkctl.export("history").to_csv()
    linkctl.backup_database("before.dump")
    linkctl.erase("club:leaves", relink=False)
    linkctl.restore_database("before.dump", replace=True)
    kept = linkctl.export("history").to_csv()
    assert ("leaves" in kept, "her uncle" in kept, "confirmed" in kept) == (False, False, True)
