// People with duplicates
// The 15 people with the most second accounts in a network, each with up to 20 accounts.
MATCH (account:<any.accounts>)-[:ACCOUNT_OF]->(person:LinkctlIdentity)
WITH person, count(account) - count(DISTINCT <any.network(account)>) AS duplicates
WHERE duplicates > 0
WITH person ORDER BY duplicates DESC, person.id LIMIT 15
CALL (person) {
  MATCH (person)<-[:ACCOUNT_OF]-(same:<any.accounts>) RETURN same LIMIT 20
}
OPTIONAL MATCH (same)-[link:SAME_AS]->(other:<any.accounts>)
RETURN same, link, other
