// Edges from these accounts to others of their network. Repeated until none is left.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
MATCH (account)-[edge:FOLLOWS]->(target)
WHERE <network.has(target)>
WITH edge LIMIT $limit
DELETE edge
RETURN count(*) AS deleted
