MATCH (network:LinkctlNetwork)
WHERE network.label IS NOT NULL AND network.state IS NOT NULL
RETURN properties(network) AS network
ORDER BY network.position
