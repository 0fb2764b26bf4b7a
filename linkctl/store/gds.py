"""Whether the Graph Data Science library is there."""

from neo4j import exceptions as faults

from linkctl.cypher import statement
from linkctl.store.database import Store


def has_gds(store: Store) -> bool:
    """Whether this login can run GDS in the server itself. AuraDB lists its procedures, but runs them elsewhere."""
    try:
        return all(store.ask_leader(statement(f"louvain/{check}")) for check in ("available", "usable"))
    except faults.ClientError, faults.DatabaseError:
        return False
