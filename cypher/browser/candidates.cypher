// Candidates for $id
// Up to 50 of the methods' best partners for it, and whom those are linked to.
MATCH (account:<any.accounts>) WHERE $id IN [<any.id(account)>, <any.network(account)> + ':' + <any.id(account)>]
MATCH (account)-[candidate:CANDIDATE]-(other:<any.accounts>)
OPTIONAL MATCH taken = (other)-[:SAME_AS]-(rival:<any.accounts>) WHERE <any.network(rival)> = <any.network(account)>
RETURN account, candidate, other, taken
ORDER BY candidate.method DESC, candidate.score DESC LIMIT 50
