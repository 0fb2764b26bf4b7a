"""Install the checkout into a new home, as a user who is not root, and run the demo there."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from linkctl.server.jars import cache_folder
from linkctl.server.managed import ManagedServer
from tests.conftest import REPOSITORY

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}


@pytest.fixture(scope="module")
def home(managed_server):
    """With a copy of the checkout's files, as Windows has them: no symlinks. The server has fetched the jars."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        listed = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        for name in subprocess.check_output(listed, cwd=REPOSITORY, text=True).split("\0"):
            file, copy = REPOSITORY / name, home / "source" / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            if file.is_symlink():
                copy.write_text(str(file.readlink()))
            elif file.is_file():
                shutil.copy(file, copy)
        shutil.copytree(cache_folder() / "jars", home / "cache" / "jars")
        (home / "bin").mkdir()
        shutil.copy(find_uv_bin(), home / "bin")
        (home / "no-torch.txt").write_text("torch\n")
        if NOBODY:
            for path in (home, *home.rglob("*")):
                os.chown(path, NOBODY["user"], NOBODY["group"])
        yield home


def run(home, program, *arguments, folder="source"):
    settings = {"UV_TOOL_DIR": home / "tools", "UV_TOOL_BIN_DIR": home / "bin", "LINKCTL_CACHE": home / "cache"}
    if NOBODY:  # who may be unable to read root's Python
        settings |= {"HOME": home, "UV_CACHE_DIR": home / "uv", "PATH": f"/usr/local/bin:{os.defpath}"}
    else:
        settings |= {"UV_PYTHON": sys.executable}
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "VIRTUAL_", "XDG_"))
    }
    command = [shutil.which(program, path=home / "bin") or program, *map(str, arguments)]
    environment |= {name: str(value) for name, value in settings.items()}
    done = subprocess.run(command, cwd=home / folder, env=environment, capture_output=True, text=True, **NOBODY)
    assert done.returncode == 0, done.stderr
    return done.stdout


def check_demo(home):
    try:
        result = json.loads(run(home, "linkctl", "demo", "--json", folder="."))
    finally:
        ManagedServer(home / ".linkctl").stop()
    assert result["precision"] > 0.95
    assert result["recall"] > 0.93
    assert not NOBODY or (home / ".linkctl").stat().st_uid == NOBODY["user"]


@pytest.mark.slow
def test_from_a_wheel(home):
    run(home, "uv", "build", "--wheel")
    (wheel,) = (home / "source" / "dist").glob("*.whl")
    run(home, "uv", "tool", "install", "--force", "--excludes", home / "no-torch.txt", wheel)  # spares gigabytes
    check_demo(home)


@pytest.mark.slow
def test_from_a_git_url(home):
    run(home, "git", "init")
    run(home, "git", "add", ".")
    run(home, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "All")
    run(home, "uv", "tool", "install", "--force", f"git+{(home / 'source').as_uri()}")
    check_demo(home)
    assert run(home, "linkctl", "ifn-uil", "--top", "1", folder=".")
    run(home, "linkctl", "db", "stop", folder=".")
