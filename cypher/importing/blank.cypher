RETURN NOT EXISTS { (node) WHERE labels(node) <> ['LinkctlStore'] } AND NOT EXISTS { ()-->() } AS passed
