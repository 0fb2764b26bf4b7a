"""Where a server's Neo4j Browser is."""

from urllib.parse import urlsplit

from neo4j import exceptions as faults

from linkctl.cypher import statement
from linkctl.store.database import Store


def browser_url(store: Store) -> str | None:
    """None where the server has no plain HTTP port, or does not let this user ask."""
    if store.connection.browser_url or "+s" in store.connection.uri.partition(":")[0]:
        return store.connection.browser_url
    try:
        settings = store.read(statement("store/http_address"))
    except faults.ClientError:
        return None
    host = urlsplit(store.connection.uri).netloc.rsplit(":", 1)[0]
    return f"http://{host}:{settings[0]['value'].rpartition(':')[2]}/browser/" if settings else None
