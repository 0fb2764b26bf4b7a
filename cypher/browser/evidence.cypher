// Why is $id linked
// Its links, and the matched neighbours that support them, rarest first.
MATCH (account:Account) WHERE $id IN [account.id, account.network + ':' + account.id]
MATCH (account)-[link:SAME_AS]-(partner:Account)
OPTIONAL MATCH support = (account)-[:FOLLOWS]-(neighbour)-[:SAME_AS]-()-[:FOLLOWS]-(partner)
RETURN account, link, partner, support
ORDER BY COUNT { (neighbour)-[:FOLLOWS]-() } LIMIT 60
