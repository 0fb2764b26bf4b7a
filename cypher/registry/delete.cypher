MATCH (network:LinkctlNetwork {name: $name})
DETACH DELETE network
