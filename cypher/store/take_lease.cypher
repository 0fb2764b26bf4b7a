// Format 2 only adds to what format 1 may hold, so raising the number is the whole migration: one atomic write.
// Giving the node its id anew locks that index entry, and so waits for each transaction that has run check_lease.
MERGE (store:LinkctlStore {id: 'store'})
REMOVE store.id
SET store.id = 'store', store.format = CASE WHEN store.format > $format THEN store.format ELSE $format END,
    store.lease = $lease, store.heard_at = timestamp()
