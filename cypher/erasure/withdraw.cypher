// The inferred links of these accounts' neighbours, for which they were evidence. Repeated until none is left.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
MATCH (account)-[:<network.edges>]-(neighbour)-[link:SAME_AS]-(other)
// Inside CASE, or the planner would read every inferred link from the index on `origin`.
WHERE CASE WHEN link.origin = 'inferred' THEN <network.has(neighbour)> END AND <any.has(other)> AND <any.wrote(link)>
WITH DISTINCT link LIMIT $limit
DELETE link
RETURN count(*) AS deleted
