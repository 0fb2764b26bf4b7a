// The links that were displaced from these accounts.
<network.find(account, $keys)>
MATCH (account)-[candidate:CANDIDATE]-(other)
WHERE candidate.displaced IS NOT NULL AND <any.has(other)>
RETURN <network.id(account)> AS id, <any.ref(other)> AS other, candidate.displaced AS properties
