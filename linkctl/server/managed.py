"""The Neo4j that linkctl runs for a workspace: started on demand, and left running until it is stopped."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import FileLock

from linkctl.model.connection import Connection
from linkctl.model.errors import LinkctlError
from linkctl.model.progress import SILENT, Progress
from linkctl.server.installation import DATABASE, USERNAME, Installation, write_private
from linkctl.server.processes import LOOPBACK, ask_to_end, cause, free_ports, has_ended

SERVER_CLASS = "org.neo4j.server.CommunityEntryPoint"
ADMIN_CLASS = "org.neo4j.cli.AdminTool"
PATIENCE_SECONDS = 600  # recovering or checkpointing a large store takes minutes
POLL_SECONDS = 0.05
PORT_ATTEMPTS = 3
LEAST_FREE_BYTES = 2**20


@dataclass(frozen=True)
class Launch:
    """The last start. It outlives the process, so that Browser's address stays the same where it can."""

    pid: int = 0
    bolt_port: int = 0
    http_port: int = 0


class ManagedServer:
    """Neo4j with GDS and Browser, kept in `home`. `heap` is a size such as "512m"; it applies from the next start."""

    def __init__(self, home: Path, heap: str | None = None, gds: bool = True) -> None:
        self.home = Path(home).resolve()
        self.files = Installation(self.home / "neo4j", heap or os.environ.get("LINKCTL_HEAP") or None, gds)
        self._launch_file = self.files.root / "launch.json"
        self._lock = FileLock(self.files.root / "control.lock")

    def running(self) -> Connection | None:
        """How to connect, if the server is up. Starts and creates nothing."""
        process = self.process()
        if process is None or self._was_moved(process):
            return None
        console = self._console()
        if " Started." not in console or "shutdown initiated" in console:
            return None
        launch = self._last_launch()
        return Connection(
            uri=f"bolt://{LOOPBACK}:{launch.bolt_port}",
            username=USERNAME,
            password=self.files.password_file.read_text().strip(),
            database=DATABASE,
            browser_url=f"http://{LOOPBACK}:{launch.http_port}/browser/",
        )

    def start(self, progress: Progress = SILENT) -> Connection:
        """Return the running server, starting it first if need be."""
        with self.control():
            if (process := self.process()) and self._was_moved(process):
                self.stop()
            if connection := self._wait(lambda: bool(self.process())):  # it is up, or was left starting
                return connection
            self.settle_replacement()
            if self.is_out_of_room():
                raise self.failure("did not start.")
            java = self.files.java_command(progress)
            progress.say(f"Starting the database in {self.home}")
            for _ in range(PORT_ATTEMPTS):
                if connection := self._launch(java):
                    return connection
                if "already in use" not in self._console():  # else a port was taken since we chose it
                    break
            raise self.failure(f"did not start: {cause(self._console())}")

    def stop(self) -> bool:
        """Shut the server down, and say whether there was one."""
        if not self.files.root.exists():
            return False
        with self.control():
            process = self.process()
            if process is None:
                self.settle_replacement()
                return False
            with suppress(psutil.NoSuchProcess):
                ask_to_end(process)
                deadline = time.monotonic() + PATIENCE_SECONDS
                while not has_ended(process):
                    if time.monotonic() > deadline or self.is_out_of_room():  # its last checkpoint would never end
                        process.kill()  # committed work is in the transaction log
                    time.sleep(POLL_SECONDS)
            return True

    @contextmanager
    def offline(self) -> Iterator[None]:
        """Stop the server, and keep other commands from starting it meanwhile."""
        with self.control():
            self.stop()
            yield

    def scratch_servers(self) -> list[ManagedServer]:
        """A copy of this one and its successor, while its files are being replaced."""
        return [ManagedServer(self.files.scratch / name, self.files.heap, gds=False) for name in ("old", "new")]

    def settle_replacement(self) -> None:
        """With the server stopped: put a finished replacement in place, and clear away what any other left."""
        if self.files.next_data.exists():
            for folder in (self.files.root / "logs", self.files.data):
                if folder.exists():
                    shutil.rmtree(folder)
            self.files.console_log.write_text("")
            self.files.next_data.rename(self.files.data)
        if self.files.scratch.exists():
            for server in self.scratch_servers():
                server.stop()
            shutil.rmtree(self.files.scratch)

    def admin(self, *args: str | Path, progress: Progress = SILENT) -> str:
        """Stop the server, run `neo4j-admin` in its folder, and return the output."""
        with self.offline():
            java, last = self.files.java_command(progress, brief=True), self._last_launch()
            self.files.configure(last.bolt_port, last.http_port)
            if self._spawn([*java, ADMIN_CLASS, *args], last.bolt_port, last.http_port).wait():
                raise LinkctlError(f"neo4j-admin failed: {cause(self._console())}")
            return self._console()

    @contextmanager
    def control(self) -> Iterator[None]:
        """Let one command at a time act on the server. The system frees the lock when its holder dies."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.files.root.mkdir(mode=0o700, exist_ok=True)
            if not (self.home / ".gitignore").exists():
                (self.home / ".gitignore").write_text("*\n")
            self._lock.acquire()
        except OSError as error:
            raise LinkctlError(
                f"Cannot keep the database in {self.home}: {error.strerror}. Set LINKCTL_HOME to a folder of your own."
            ) from error
        try:
            yield
        finally:
            self._lock.release()

    def failure(self, what: str) -> LinkctlError:
        """A full disk shows itself in many ways, and leaves no room for a log of them."""
        if self.is_out_of_room():
            return LinkctlError(f"The disk that holds {self.home} is full. Make room, and run the command again.")
        return LinkctlError(
            f"The database {what} See {self.files.console_log} and the logs beside it. "
            "If its files are damaged, use `linkctl db restore`."
        )

    def is_out_of_room(self) -> bool:
        return shutil.disk_usage(self.files.root).free < LEAST_FREE_BYTES

    def ran_out_of_heap(self) -> bool:
        return not self.process() and "OutOfMemoryError" in self._console()

    def _launch(self, java: list[str]) -> Connection | None:
        root, last = self.files.root, self._last_launch()
        bolt_port, http_port = free_ports(last.bolt_port, last.http_port)
        self.files.configure(bolt_port, http_port)
        self.files.create_password()
        options = f"--home-dir={root}", f"--config-dir={root / 'conf'}", "--console-mode"
        process = self._spawn([*java, SERVER_CLASS, *options], bolt_port, http_port)
        return self._wait(lambda: process.poll() is None)

    def _spawn(self, command: Sequence[str | Path], bolt_port: int, http_port: int) -> subprocess.Popen:
        """The process is recorded, so that `stop` finds it even if this one is killed."""
        with self.files.console_log.open("wb") as console:
            process = subprocess.Popen(
                command,
                cwd=self.files.root,
                env=self.files.environment(),
                stdin=subprocess.DEVNULL,
                stdout=console,
                stderr=subprocess.STDOUT,
                # Detached, on POSIX and on Windows, so that Ctrl-C or closing the terminal leaves it running.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        write_private(self._launch_file, json.dumps(asdict(Launch(process.pid, bolt_port, http_port))))
        return process

    def _wait(self, is_alive: Callable[[], bool]) -> Connection | None:
        """Wait until the server is up, or is found not to be running."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while is_alive():
            if connection := self.running():
                return connection
            if time.monotonic() > deadline:
                raise LinkctlError(f"The database is still starting. See {self.files.console_log}, and try again.")
            time.sleep(POLL_SECONDS)
        return None

    def process(self) -> psutil.Process | None:
        """This folder's server or tool. After a reboot, or in a copy, the recorded pid is someone else's."""
        with suppress(psutil.Error, OSError):
            process = psutil.Process(self._last_launch().pid)
            if {SERVER_CLASS, ADMIN_CLASS} & {*process.cmdline()} and self.files.root.samefile(process.cwd()):
                return process
        return None

    def _was_moved(self, process: psutil.Process) -> bool:
        """A server whose folder was moved under it would write its new files to the old place."""
        with suppress(psutil.Error):
            return SERVER_CLASS in process.cmdline() and f"--home-dir={self.files.root}" not in process.cmdline()
        return False

    def _last_launch(self) -> Launch:
        try:
            return Launch(**json.loads(self._launch_file.read_text()))
        except OSError, ValueError:  # never started, or cut short by a power failure
            return Launch()

    def _console(self) -> str:
        return self.files.console_log.read_text("utf-8", errors="replace")
