CALL () {
  MATCH (a)-[link:SAME_AS {origin: 'review'}]->(b) RETURN a, b, link, 'review' AS verdict
  UNION ALL
  MATCH (a)-[link:NOT_SAME_AS]->(b) RETURN a, b, link, 'rejected' AS verdict
}
WITH <any.ref(a)> AS a, <any.ref(b)> AS b, link, verdict
WHERE a IS NOT NULL AND b IS NOT NULL AND [a.network, a.id] <> [b.network, b.id] AND <any.wrote(link)>
RETURN a, b, verdict, link {.by, .at, .microsecond, .set_aside} AS properties
ORDER BY link.at, coalesce(link.microsecond, 0), a.network, a.id, b.network, b.id
