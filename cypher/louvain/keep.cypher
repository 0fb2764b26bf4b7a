MATCH (network:LinkctlNetwork {name: $name})
SET network.louvain_edges = $edges, network.louvain_levels = $levels
