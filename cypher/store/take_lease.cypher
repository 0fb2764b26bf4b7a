MERGE (store:LinkctlStore {id: 'store'})
ON CREATE SET store.format = $format
SET store.lease = $lease
