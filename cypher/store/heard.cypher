RETURN EXISTS { (store:LinkctlStore {id: 'store'}) WHERE timestamp() - store.heard_at < 1000 * $seconds } AS heard
