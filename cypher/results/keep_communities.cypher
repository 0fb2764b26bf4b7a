MATCH (network:LinkctlNetwork {name: $name})
SET network.communities = $digest
