"""What running Java as a server takes, on any system."""

import re
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil

LOOPBACK = "127.0.0.1"
PRESS_CTRL_C = """
import ctypes, sys
system = ctypes.windll.kernel32
system.FreeConsole()
attached = system.AttachConsole(int(sys.argv[1])) and system.SetConsoleCtrlHandler(None, True)
sys.exit(not (attached and system.GenerateConsoleCtrlEvent(0, 0)))
"""


def free_ports(*preferred: int) -> list[int]:
    """Distinct loopback ports: each preferred one if it is free, else any."""
    with ExitStack() as held:
        ports = []
        for port in preferred:
            try:
                listener = socket.create_server((LOOPBACK, port))
            except OSError:
                listener = socket.create_server((LOOPBACK, 0))
            ports.append(held.enter_context(listener).getsockname()[1])
        return ports


def ask_to_end(process: psutil.Process) -> None:
    """Windows has no signal for this, and a backup needs a clean end. So press Ctrl-C in Java's hidden console."""
    if sys.platform != "win32" or subprocess.run([sys.executable, "-c", PRESS_CTRL_C, str(process.pid)]).returncode:
        process.terminate()


def has_ended(process: psutil.Process) -> bool:
    # A container often has nothing that reaps orphans. Java's last threads outlive its first, and hold the store.
    return not process.is_running() or (process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1)


def cause(output: str) -> str:
    """The line of Java's output that says most: the innermost cause, else the last line that is no stack frame."""
    lines = re.findall(r"^(?:Caused by:|Exception in thread \S+) (?:[\w.$]+: )?(.+)", output, re.MULTILINE)
    lines = lines or re.findall(r"^(?!Run with '--verbose')\S.*", output, re.MULTILINE) or ["it gave no reason"]
    return lines[-1].strip().rstrip(".") + "."
