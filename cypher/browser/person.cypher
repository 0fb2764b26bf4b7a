// Accounts linked to $id
// Up to 100 of one person's accounts in every network, with the links that hold them together.
MATCH (account:<any.accounts>) WHERE $id IN [<any.id(account)>, <any.network(account)> + ':' + <any.id(account)>]
CALL (account) {
  MATCH (account)-[:ACCOUNT_OF]->(:LinkctlIdentity)<-[:ACCOUNT_OF]-(same:<any.accounts>) RETURN same
  UNION
  MATCH (account)-[:SAME_AS*0..8]-(same:<any.accounts>) RETURN DISTINCT same
}
WITH DISTINCT same LIMIT 100
OPTIONAL MATCH (same)-[link:SAME_AS]->(other:<any.accounts>)
RETURN same, link, other
