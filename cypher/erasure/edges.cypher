// These accounts' edges in both directions. Repeated until none is left.
UNWIND $node AS node
MATCH (account:`<Network>`) WHERE id(account) = node
MATCH (account)-[edge:FOLLOWS]-(other)
WHERE other:Account:`<Network>` AND other.network = account.network
WITH DISTINCT edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted
