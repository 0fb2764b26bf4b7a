MATCH (network:LinkctlNetwork)
WHERE network.name IN $names AND network.louvain_edges IS NULL
RETURN network.name AS name
