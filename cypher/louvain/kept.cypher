MATCH (network:LinkctlNetwork {name: $name})
WHERE network.louvain_edges = $edges
RETURN network.louvain_levels AS levels
