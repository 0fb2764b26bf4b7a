"""No system that docs/install.md names needs a compiler."""

import os
import subprocess

import pytest
from uv import find_uv_bin

from tests.conftest import REPOSITORY

SYSTEMS = ["x86_64-manylinux_2_28", "aarch64-manylinux_2_28", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]


@pytest.mark.slow
@pytest.mark.parametrize(("python", "extras"), [("3.14", ["--all-extras"]), ("3.15", [])])
@pytest.mark.parametrize("system", SYSTEMS)
def test_every_dependency_has_a_wheel(system, python, extras):
    target = ["--python-platform", system, "--python-version", python]
    command = [find_uv_bin(), "pip", "compile", "pyproject.toml", *extras, "--only-binary", ":all:", *target]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, cwd=REPOSITORY, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
