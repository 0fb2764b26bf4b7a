CALL () {
  MATCH (a)-[link:SAME_AS {origin: 'review'}]->(b) RETURN a, b, link, 'review' AS origin
  UNION ALL
  MATCH (a)-[link:NOT_SAME_AS]->(b) RETURN a, b, link, 'rejected' AS origin
}
WITH a, b, link, origin
WHERE all(account IN [a, b] WHERE account:Account AND $labels[toStringOrNull(account.network)] IN labels(account))
RETURN {network: a.network, id: a.id, name: a[$names[a.network]]} AS a,
       {network: b.network, id: b.id, name: b[$names[b.network]]} AS b,
       link {.by, .at, origin: origin} AS link
ORDER BY link.at, a.network, a.id, b.network, b.id
