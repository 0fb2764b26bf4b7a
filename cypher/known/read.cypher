CALL () {
  MATCH (a)-[link:SAME_AS]->(b) WHERE link.origin IN ['seed', 'review']
  RETURN a, b, link, link.origin AS origin
  UNION ALL
  MATCH (a)-[link:NOT_SAME_AS]->(b)
  RETURN a, b, link, 'rejected' AS origin
}
WITH link, [<any.network(a)>, <any.id(a)>] AS a, [<any.network(b)>, <any.id(b)>] AS b, origin
WHERE a[0] IS NOT NULL AND b[0] IS NOT NULL AND a <> b AND <any.wrote(link)>
RETURN a[0] AS network_a, collect(a[1]) AS id_a, b[0] AS network_b, collect(b[1]) AS id_b, origin
