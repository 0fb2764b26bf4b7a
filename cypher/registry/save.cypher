OPTIONAL MATCH (other:LinkctlNetwork)
WITH coalesce(max(other.position), 0) + 1 AS position
MERGE (network:LinkctlNetwork {name: $name})
ON CREATE SET network.position = position
// While there are as many accounts, the old communities are still a good order in which to write and delete.
SET network.louvain_levels = CASE WHEN network.accounts = $properties.accounts THEN network.louvain_levels END
SET network += $properties
REMOVE network.louvain_edges, network.communities
