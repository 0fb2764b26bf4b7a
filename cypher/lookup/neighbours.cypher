// An account's neighbours, grouped by whether their partner is next to the other account. A rare one says most.
MATCH (account:Account:`<Network>` {network: $network, id: $id})
USING INDEX SEEK account:`<Network>`(network, id)
MATCH (other:Account:`<Other>` {network: $other, id: $other_id})
USING INDEX SEEK other:`<Other>`(network, id)
CALL (account) {
  MATCH (account)-[:FOLLOWS]-(neighbour) WHERE $labels[$network] IN labels(neighbour)
  RETURN DISTINCT neighbour LIMIT $examined
}
OPTIONAL MATCH (neighbour)-[link:SAME_AS]-(partner)
WHERE $labels[$other] IN labels(partner) AND link.origin IN ['seed', 'review', 'inferred']
WITH neighbour, link, partner, COUNT { (neighbour)-[:FOLLOWS]-() } AS degree,
     CASE WHEN partner IS NULL THEN 'unmatched'
          WHEN EXISTS { (partner)-[:FOLLOWS]-(other) } THEN 'supporting'
          ELSE 'missing' END AS kind
ORDER BY degree, neighbour.id
WITH kind, count(*) AS count, collect({neighbour: neighbour, link: link, partner: partner})[..$limit] AS first
RETURN kind, count, [row IN first | {
  a: {network: $network, id: row.neighbour.id, name: row.neighbour[$names[$network]]},
  b: {network: $other, id: row.partner.id, name: row.partner[$names[$other]]},
  link: {origin: row.link.origin, probability: row.link.probability, round: row.link.round,
         by: row.link.by, at: row.link.at}
}] AS first
