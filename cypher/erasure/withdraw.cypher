// The inferred links of these accounts' neighbours, for which they were evidence. Repeated until none is left.
UNWIND $node AS node
MATCH (account:`<Network>`) WHERE id(account) = node
MATCH (account)-[:FOLLOWS]-(neighbour:Account:`<Network>`)-[link:SAME_AS]-(other:Account)
WHERE link.origin = 'inferred' AND neighbour.network = account.network
  AND $labels[toStringOrNull(other.network)] IN labels(other)
WITH DISTINCT link LIMIT $limit
DELETE link
RETURN count(*) AS deleted
