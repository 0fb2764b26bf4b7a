// One account's candidates in one network, or only those with the id $only.
// A label in the pattern would tempt the planner to start from the other network's whole index.
<network.find(account, $keys)>
MATCH (account)-[candidate:CANDIDATE]-(other)
WITH candidate, <other.ref(other)> AS other
WHERE other.id IS NOT NULL AND candidate.method = $method AND ($only IS NULL OR other.id = $only) AND <any.wrote(candidate)>
RETURN other, properties(candidate) AS candidate ORDER BY candidate.score DESC, other.id LIMIT $limit
