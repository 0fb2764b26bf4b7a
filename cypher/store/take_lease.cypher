MERGE (store:LinkctlStore {id: 'store'})
ON CREATE SET store.format = $format
SET store.lease = $lease, store.heard_at = timestamp()
