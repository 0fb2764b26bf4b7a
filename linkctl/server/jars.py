"""Neo4j's jars: named by jars.txt, fetched once into the user's cache, and checked before every use."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from linkctl.model.errors import LinkctlError
from linkctl.model.progress import Progress

if TYPE_CHECKING:
    from pooch import Pooch

LOCK_FILE = Path(__file__).with_name("jars.txt")
DOWNLOAD_THREADS = 10  # the connections that a requests session keeps open
TIMEOUT_SECONDS = 30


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
    def is_plugin(self) -> bool:
        """Neo4j registers procedures only from its plugins folder, whatever is on the class path."""
        return self.is_gds and self.file.name.startswith(("proc-", "alpha-proc-"))

    def is_cached(self) -> bool:
        if not self.file.exists():
            return False
        with self.file.open("rb") as content:
            return file_digest(content, "sha256").hexdigest() == self.sha256


def locked_jars() -> list[Jar]:
    return [Jar(*line.split()) for line in LOCK_FILE.read_text().splitlines() if not line.startswith("#")]


def fetch(jars: list[Jar], progress: Progress) -> None:
    """Download those that the cache lacks, or holds damaged."""
    missing = [jar for jar in jars if not jar.is_cached()]
    if missing:
        _download_all(missing, progress)


def _download_all(jars: list[Jar], progress: Progress) -> None:
    import pooch
    import requests
    from jgo.constants import MAVEN_CENTRAL_URL

    # pooch would open a connection for each jar, which takes longer than sending most of them.
    def transfer(url: str, file: str, _: object) -> None:
        response = session.get(url, timeout=TIMEOUT_SECONDS)
        response.raise_for_status()
        Path(file).write_bytes(response.content)

    pooch.get_logger().setLevel("WARNING")
    repository = (os.environ.get("LINKCTL_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")
    registry = {jar.address: jar.sha256 for jar in jars}
    cache = pooch.create(cache_folder() / "jars", repository + "/", registry=registry, retry_if_failed=2)
    progress.say(f"Fetching Neo4j into {cache_folder()} (only once)")
    with requests.Session() as session, progress.bar("Downloading", len(jars)) as advance:
        pool = ThreadPoolExecutor(DOWNLOAD_THREADS)
        try:
            for download in as_completed(pool.submit(_download, cache, transfer, jar) for jar in jars):
                download.result()
                advance(1)
        finally:
            pool.shutdown(cancel_futures=True)


def _download(cache: "Pooch", transfer: Callable[..., None], jar: Jar) -> None:
    from requests import RequestException

    try:
        jar.file.parent.mkdir(parents=True, exist_ok=True)  # pooch's own mkdir races between threads
        cache.fetch(jar.address, downloader=transfer)
    # A mirror's address may hold a password, so no message repeats the library's.
    except RequestException as error:
        reason = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        raise LinkctlError(
            f"Could not download {jar.file.name} ({reason}). Check the network and run the command again, "
            "or set LINKCTL_MAVEN_MIRROR to a Maven repository that you can reach."
        ) from None
    except ValueError:
        raise LinkctlError(
            f"The download of {jar.file.name} does not match its checksum, and was discarded. "
            "Run the command again, or set LINKCTL_MAVEN_MIRROR to another Maven repository."
        ) from None
    except OSError as error:
        raise LinkctlError(
            f"Could not save {jar.file}: {error.strerror}. Set LINKCTL_CACHE to a folder with 300 MB free."
        ) from None
