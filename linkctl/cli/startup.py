"""A quick start for the commands that need no table."""

import gc
import sys
from importlib import import_module

DRIVERS_EXTRAS = ("numpy", "pandas", "pyarrow")


def start_quickly() -> None:
    """Load the Neo4j driver without the libraries that it would load only to accept their values as parameters.

    They take longer than all the rest of such a command. It can still import them, but must send plain values.
    """
    if not sys.modules.keys().isdisjoint(("neo4j", *DRIVERS_EXTRAS)):  # some other program is calling
        return
    gc.disable()  # the command ends before its garbage matters
    sys.modules.update(dict.fromkeys(DRIVERS_EXTRAS))  # type: ignore[arg-type]  # None makes an import fail
    try:
        import_module("linkctl.api.workspace")
    finally:
        for name in DRIVERS_EXTRAS:
            del sys.modules[name]
    gc.freeze()  # so that Python does not search all those modules for garbage as it ends
