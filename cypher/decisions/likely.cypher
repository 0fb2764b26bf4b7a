// The candidates that lead from these accounts, and are more likely than not.
<network.find(account, $keys)>
MATCH (account)-[candidate:CANDIDATE]->(other)
WHERE <any.has(other)> AND <any.wrote(candidate)> AND candidate.score > 0.5
RETURN <network.id(account)> AS id, <any.ref(other)> AS other, candidate.method AS method, candidate.score AS score
