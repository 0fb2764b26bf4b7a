// Why is $id linked
// Its links, each with up to 60 matched neighbours that support it, rarest first. `linkctl explain` counts them all.
MATCH (account:<any.accounts>) WHERE $id IN [<any.id(account)>, <any.network(account)> + ':' + <any.id(account)>]
MATCH (account)-[link:SAME_AS]-(partner:<any.accounts>)
CALL (account, partner) {
  OPTIONAL MATCH path = (account)-[:<any.edges>]-(neighbour)-[:SAME_AS*0..1]-()-[:<any.edges>]-(partner)
  WITH neighbour, head(collect(path)) AS support
  RETURN support ORDER BY COUNT { (neighbour)-[:<any.edges>]-() } LIMIT 60
}
RETURN account, link, partner, support
