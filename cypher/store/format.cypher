MATCH (store:LinkctlStore)
RETURN max(store.format) AS format
