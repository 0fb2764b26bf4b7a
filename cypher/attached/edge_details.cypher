MATCH (:<network.nodes>)-[edge:<network.edges>]->(:<network.nodes>)
RETURN count(edge.weight) > 0 AS weighted, count(<network.edge_type(edge)>) > 0 AS typed
