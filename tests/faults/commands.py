"""The command in a process of its own. Where the system can fork, it starts with everything loaded."""

import faulthandler
import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path

from tests.conftest import Outcome, login_variables

if "forkserver" in multiprocessing.get_all_start_methods():
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload(["linkctl.api.erase", "linkctl.pipeline.methods.uiutdc.matcher", "pytest"])
else:
    PROCESSES = multiprocessing.get_context("spawn")


class Command:
    def __init__(self, line, connection):
        self._output = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.process = PROCESSES.Process(target=_run, args=[line.split(), connection, self._output], daemon=True)
        self.process.start()

    def outcome(self):
        self.process.join(60)
        self.process.kill()
        return Outcome(self.process.exitcode, *((self._output / name).read_text() for name in ("out", "err")))


def _run(arguments, connection, output):
    from linkctl.cli.main import main

    os.chdir(output.parent)
    os.environ.update(login_variables(connection), LINKCTL_HOME=".linkctl")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits an ignored Ctrl-C
    sys.argv = ["linkctl", *arguments]
    sys.stdout, sys.stderr = ((output / name).open("w", buffering=1) for name in ("out", "err"))
    faulthandler.dump_traceback_later(55)  # so that a hang shows where it is
    main()
