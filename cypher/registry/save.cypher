OPTIONAL MATCH (other:LinkctlNetwork)
WITH coalesce(max(other.position), 0) + 1 AS position
MERGE (network:LinkctlNetwork {name: $name})
ON CREATE SET network.position = position
SET network += $properties
REMOVE network.louvain_edges, network.louvain_levels, network.communities
