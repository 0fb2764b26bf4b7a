// MERGE holds a shared lock on the node's index entry. So our transactions commit side by side, but the lease cannot
// pass to another writer before they end.
MERGE (store:LinkctlStore {id: 'store'})
RETURN store.lease AS lease
