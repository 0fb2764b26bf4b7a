// Writing first locks the node. A database that holds no network keeps no node of ours.
MATCH (store:LinkctlStore {id: 'store'})
SET store.writing = true
REMOVE store.writing
WITH store WHERE store.lease = $lease
REMOVE store.lease, store.heard_at
WITH store
WHERE NOT EXISTS { (:LinkctlNetwork) } AND NOT EXISTS { (store)--() }
DELETE store
