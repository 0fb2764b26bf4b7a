MATCH (network:LinkctlNetwork {name: $name})
WHERE network.louvain_levels IS NOT NULL AND ($edges IS NULL OR network.louvain_edges = $edges)
RETURN network.louvain_levels AS levels
