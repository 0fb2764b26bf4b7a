// Writing first locks the node, so that the lease cannot pass to another before this transaction ends.
MATCH (store:LinkctlStore {id: 'store'})
SET store.writing = true
REMOVE store.writing
RETURN store.lease AS lease
