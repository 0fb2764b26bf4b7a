// Accounts linked to $id
// One person's accounts in every network, directly or through a chain.
MATCH (account:Account) WHERE $id IN [account.id, account.network + ':' + account.id]
MATCH (account)-[:SAME_AS*0..8]-(same:Account)
WITH DISTINCT same
OPTIONAL MATCH (same)-[link:SAME_AS]->(other:Account)
RETURN same, link, other
