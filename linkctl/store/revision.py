"""Whether a database has changed, in a time that does not grow with it."""

from linkctl.store.database import Store


def revision(store: Store) -> frozenset[str]:
    """The same for as long as nobody commits anything. It is the bookmark that the store's reads so far were given."""
    return frozenset(store.driver.execute_query_bookmark_manager.get_bookmarks())
