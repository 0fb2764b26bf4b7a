MATCH (network:LinkctlNetwork)
WHERE network.label IS NOT NULL AND network.state IS NOT NULL
RETURN [key IN $keys | network[key]] AS values
ORDER BY network.position
