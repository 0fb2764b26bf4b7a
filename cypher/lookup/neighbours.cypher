// An account's neighbours, grouped by whether their partner is next to the other account. A rare one says most.
<network.find(account, $keys)>
<other.find(other, $other_keys)>
CALL (account) {
  MATCH (account)-[:<network.edges>]-(neighbour)
  WHERE neighbour <> account AND <network.has(neighbour)> AND NOT <network.id(neighbour)> IN $erased
  RETURN DISTINCT neighbour LIMIT $examined
}
CALL (neighbour, other) {
  // A neighbour may have several partners. One that is next to the other account is enough.
  OPTIONAL MATCH (neighbour)-[link:SAME_AS]-(partner)
  WHERE CASE WHEN link.origin IN ['seed', 'review', 'inferred'] THEN <other.has(partner)> END AND <any.wrote(link)>
  WITH link, partner,
       CASE WHEN partner IS NULL THEN false ELSE EXISTS { (partner)-[:<other.edges>]-(other) } END AS is_next
  RETURN link, partner, is_next ORDER BY is_next DESC, link.probability DESC, <other.id(partner)> LIMIT 1
}
WITH neighbour, link, partner, is_next, $inside AND EXISTS { (neighbour)-[:<network.edges>]-(other) } AS is_common
WITH neighbour, COUNT { (neighbour)-[:<network.edges>]-() } AS degree,
     CASE WHEN is_common THEN {origin: 'itself'} ELSE properties(link) END AS link,
     CASE WHEN is_common THEN neighbour ELSE partner END AS partner,
     CASE WHEN is_common OR is_next THEN 'supporting'
          WHEN partner IS NULL OR $inside THEN 'unmatched'
          ELSE 'missing' END AS kind
ORDER BY degree, <network.id(neighbour)>
WITH kind, count(*) AS count, collect({neighbour: neighbour, link: link, partner: partner})[..$limit] AS first
RETURN kind, count, [row IN first | {
  a: [neighbour IN [row.neighbour] | <network.ref(neighbour)>][0],
  b: [partner IN [row.partner] | <other.ref(partner)>][0],
  link: {origin: row.link.origin, probability: row.link.probability, round: row.link.round,
         by: row.link.by, at: row.link.at}
}] AS first
