"""Rewrite linkctl/server/jars.txt from neo4j-pom.xml. Needs Maven."""

import os
import subprocess
import tempfile
from pathlib import Path

import pooch

TOOLS = Path(__file__).parent
LOCK = TOOLS.parent / "linkctl" / "server" / "jars.txt"
HEADER = "# Maven repository path and SHA-256, in class path order. Written by tools/lock_jars.py.\n"


def resolve(repository: Path) -> list[Path]:
    listing = repository / "classpath"
    options = [f"-Dmaven.repo.local={repository}", f"-Dmdep.outputFile={listing}", "-DincludeScope=runtime"]
    command = ["mvn", "--batch-mode", "--quiet", "--strict-checksums", "--file", str(TOOLS / "neo4j-pom.xml")]
    subprocess.run([*command, *options, "dependency:build-classpath"], check=True)
    return [Path(jar) for jar in listing.read_text().split(os.pathsep)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        lines = [f"{jar.relative_to(folder).as_posix()} {pooch.file_hash(jar)}\n" for jar in resolve(Path(folder))]
    LOCK.write_text(HEADER + "".join(lines))
