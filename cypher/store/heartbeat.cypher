// The time is the server's, so no two clocks need agree.
MATCH (store:LinkctlStore {id: 'store', lease: $lease})
SET store.heard_at = timestamp()
