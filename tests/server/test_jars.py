import hashlib
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from linkctl.model.errors import LinkctlError
from linkctl.model.progress import SILENT
from linkctl.server.jars import Jar, fetch, locked_jars
from tests.conftest import IMAGE, REPOSITORY

JAR = Jar("org/example/tool/1/tool-1.jar", hashlib.sha256(b"classes").hexdigest())


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The jar's file on a mirror of our own."""
    file = tmp_path / "mirror" / JAR.address
    file.parent.mkdir(parents=True)
    file.write_bytes(b"classes")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("LINKCTL_MAVEN_MIRROR", f"http://me:hunter2@127.0.0.1:{site.server_port}")
        monkeypatch.setenv("LINKCTL_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("pooch.core.time.sleep", lambda seconds: None)
        yield file
        site.shutdown()


def test_a_jar_is_fetched_once(served):
    fetch([JAR], SILENT)
    served.unlink()
    fetch([JAR], SILENT)
    assert JAR.file.read_bytes() == b"classes"


def test_a_jar_damaged_in_the_cache_is_fetched_again(served):
    fetch([JAR], SILENT)
    JAR.file.write_bytes(b"class")
    fetch([JAR], SILENT)
    assert JAR.file.read_bytes() == b"classes"


def test_a_damaged_download_is_one_line_and_is_not_kept(served):
    served.write_bytes(b"something else")
    with pytest.raises(LinkctlError, match=r"^The download of tool-1.jar does not match its checksum.*$"):
        fetch([JAR], SILENT)
    assert list(JAR.file.parent.iterdir()) == []


def test_a_failed_download_names_the_remedy_but_not_the_mirrors_password(served):
    served.unlink()
    with pytest.raises(LinkctlError, match=r"tool-1.jar \(HTTP 404\).*LINKCTL_MAVEN_MIRROR") as failure:
        fetch([JAR], SILENT)
    assert "hunter2" not in str(failure.value)


def test_the_lock_file_compose_file_and_test_container_agree():
    versions = {jar.address.rsplit("/", 2)[0]: jar.address.split("/")[-2] for jar in locked_jars()}
    wanted = dict(re.findall(r"<(\w+)\.version>(.+)</", (REPOSITORY / "tools" / "neo4j-pom.xml").read_text()))
    assert (versions["org/neo4j/neo4j"], versions["org/neo4j/gds/proc"]) == (wanted["neo4j"], wanted["gds"])
    assert f"neo4j:{wanted['neo4j']}" == IMAGE
    assert f"image: {IMAGE}\n" in (REPOSITORY / "compose.yaml").read_text()
