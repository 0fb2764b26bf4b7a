"""How to reach a Neo4j server."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Connection:
    uri: str
    username: str
    password: str = field(repr=False)
    database: str = "neo4j"
    browser_url: str | None = None  # None where it is not known
