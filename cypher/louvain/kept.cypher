MATCH (network:LinkctlNetwork {name: $name})
WHERE network.louvain_edges = coalesce($edges, network.louvain_edges)
RETURN network.louvain_levels AS levels
