// Edges from these accounts to others of their network. Repeated until none is left.
UNWIND $node AS node
MATCH (source:`<Network>`) WHERE id(source) = node
MATCH (source)-[edge:FOLLOWS]->(target)
WHERE target:Account:`<Network>` AND target.network = source.network
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted
