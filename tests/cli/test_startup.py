"""The commands about a few accounts spend most of their time on imports."""

import subprocess
import sys

import pytest

from linkctl.api.identities import save_people
from tests.store.helpers import load_pair, save

SCRIPT = """
import sys
from linkctl.cli.main import main

for line in sys.argv[1:]:
    sys.argv = ["linkctl", *line.split()]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, line
print(sorted({"numpy", "pandas", "pyarrow", "scipy", "numba"}.intersection(sys.modules)))
import pandas
"""


def test_status_explain_and_decisions_load_no_array_library(cli, workspace):
    load_pair(workspace)
    links = [("a4", "c", 0.95), ("a5", "t", 0.92)]
    save(workspace, links, [*links, ("a4", "t", 0.04)])
    with workspace.store(write=True) as store:
        save_people(store)
    assert cli("reject", "left:a5", "right:c").exit_code == 0  # the history begins, which reads every link
    lines = [
        *("status", "explain left:a4", "confirm left:a4 right:t", "explain left:a4 right:t --json", "decisions"),
        *("confirm left:a4 right:t --undo", "reject left:a4 right:c", "browse left:a4 --no-open"),
    ]
    ran = subprocess.run([sys.executable, "-c", SCRIPT, *lines], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    assert "Restored: " in ran.stdout
    assert ran.stdout.splitlines()[-1] == "[]"


@pytest.mark.slow
def test_a_command_that_loaded_torch_ends_without_a_word():
    script = "import torch._dynamo; from linkctl.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "--version"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
