// One account's candidates in the other network, or only those with the id $only.
MATCH (:Account:`<Network>` {network: $network, id: $id})-[candidate:CANDIDATE]-(other:`<Other>`)
WHERE candidate.method = $method AND ($only IS NULL OR other.id = $only)
WITH candidate, other ORDER BY candidate.score DESC, other.id LIMIT $limit
RETURN {network: other.network, id: other.id, name: other[$names[other.network]]} AS other,
       properties(candidate) AS candidate
