// These accounts' edges in both directions. Repeated until none is left.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
MATCH (account)-[edge:FOLLOWS]-(other)
WHERE <network.has(other)>
WITH DISTINCT edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted
