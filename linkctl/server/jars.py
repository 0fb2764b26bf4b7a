"""Neo4j's jars: named by jars.txt, fetched once into the user's cache, and checked before every use."""

import os
import tempfile
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from hashlib import file_digest, sha256
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import platformdirs
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from linkctl.model.errors import LinkctlError
from linkctl.model.progress import Progress

if TYPE_CHECKING:
    from requests import Response, Session

LOCK_FILE = Path(__file__).with_name("jars.txt")
DOWNLOAD_THREADS = 10  # the connections that a requests session keeps open
TIMEOUT_SECONDS = 30
MIRROR_ADVICE = "or set LINKCTL_MAVEN_MIRROR to another Maven repository."


def cache_folder() -> Path:
    return Path(os.environ.get("LINKCTL_CACHE") or platformdirs.user_cache_path("linkctl")).absolute()


@dataclass(frozen=True)
class Jar:
    address: str  # its path in a Maven repository
    sha256: str

    @property
    def file(self) -> Path:
        return cache_folder() / "jars" / self.address

    @property
    def is_gds(self) -> bool:
        return self.address.startswith("org/neo4j/gds/")

    @property
    def is_browser(self) -> bool:
        return self.file.name.startswith("neo4j-browser-")

    @property
    def is_plugin(self) -> bool:
        """Neo4j registers procedures only from its plugins folder, whatever is on the class path."""
        return self.is_gds and self.file.name.startswith(("proc-", "alpha-proc-"))

    def is_cached(self) -> bool:
        if not self.file.exists():
            return False
        with self.file.open("rb") as content:
            return file_digest(content, "sha256").hexdigest() == self.sha256


def locked_jars() -> list[Jar]:
    return [Jar(*line.split()) for line in LOCK_FILE.read_text("ascii").splitlines() if not line.startswith("#")]


def fetch(jars: list[Jar], progress: Progress) -> None:
    """Download those that the cache lacks, or holds damaged."""
    missing = [jar for jar in jars if not jar.is_cached()]
    if missing:
        _download_all(missing, progress)


def _download_all(jars: list[Jar], progress: Progress) -> None:
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = (os.environ.get("LINKCTL_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    progress.say(f"Fetching Neo4j into {cache_folder()} (only once)")
    with requests.Session() as session, progress.bar("Downloading", len(jars)) as advance:
        downloads, pool = _Downloads(session, repository), ThreadPoolExecutor(DOWNLOAD_THREADS)
        try:
            # The first goes alone, so that a repository which turns us away is asked only once.
            for batch in (jars[:1], jars[1:]):
                for download in as_completed([pool.submit(downloads.download, jar) for jar in batch]):
                    download.result()
                    advance(1)
        finally:
            downloads.ended.set()
            pool.shutdown(cancel_futures=True)


class _Downloads:
    """After one has failed for good, no further request is sent."""

    def __init__(self, session: Session, repository: str) -> None:
        self.session, self.repository, self.ended = session, repository, Event()

    def download(self, jar: Jar) -> None:
        try:
            self._download(jar)
        except LinkctlError:
            self.ended.set()
            raise

    @retry(
        retry=retry_if_exception(lambda error: isinstance(error, _Mishap)),
        stop=stop_after_attempt(3),
        wait=wait_exponential(),
        reraise=True,
    )
    def _download(self, jar: Jar) -> None:
        from requests import RequestException

        if self.ended.is_set():
            return
        try:
            response = self.session.get(f"{self.repository}/{jar.address}", timeout=TIMEOUT_SECONDS)
        except RequestException as error:  # a mirror's address may hold a password, so its message is not repeated
            raise _Mishap(
                f"Could not download {jar.file.name} ({type(error).__name__}). "
                f"Check the network and run the command again, {MIRROR_ADVICE}"
            ) from None
        if not response.ok:
            raise _refusal(jar, response)
        if sha256(response.content).hexdigest() != jar.sha256:
            raise _Mishap(
                f"The download of {jar.file.name} does not match its checksum, and was discarded. "
                f"Run the command again, {MIRROR_ADVICE}"
            )
        _save(jar, response.content)


class _Mishap(LinkctlError):
    """A failure that may not happen again a moment later."""


def _refusal(jar: Jar, response: Response) -> LinkctlError:
    status, until = response.status_code, _retry_time(response.headers.get("Retry-After", ""))
    if until or status == 429:
        when = f"after {until.astimezone():%H:%M:%S on %Y-%m-%d}" if until else "later"
        return LinkctlError(
            f"The repository of Neo4j's jars asks for a pause (HTTP {status}). Those already fetched are kept. "
            f"Run the command again {when}, {MIRROR_ADVICE}"
        )
    failed = f"Could not download {jar.file.name} (HTTP {status})."
    if status >= 500 or status == 408:
        return _Mishap(f"{failed} Run the command again later, {MIRROR_ADVICE}")
    return LinkctlError(f"{failed} Set LINKCTL_MAVEN_MIRROR to a Maven repository that has it and lets you in.")


def _retry_time(header: str) -> datetime | None:
    """HTTP allows a number of seconds, or a date."""
    try:
        return datetime.now(UTC) + timedelta(seconds=int(header)) if header.isdigit() else parsedate_to_datetime(header)
    except ValueError, OverflowError:
        return None


def _save(jar: Jar, content: bytes) -> None:
    """In one step, since another workspace's command may be fetching or running the same jar."""
    try:
        jar.file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=jar.file.parent) as folder:
            (draft := Path(folder, jar.file.name)).write_bytes(content)
            draft.replace(jar.file)
    except OSError as error:
        raise LinkctlError(
            f"Could not save {jar.file}: {error.strerror}. Set LINKCTL_CACHE to a folder with 300 MB free."
        ) from None
