// Some links
// Up to 12 links around one well-connected account, or any 12 if it has no neighbours.
MATCH (a:<any.accounts>)-[link:SAME_AS]->(:<any.accounts>)
WITH a ORDER BY link.origin, COUNT { (a)--() } DESC LIMIT 1
CALL (a) {
  MATCH (a)-[:<any.edges>*0..1]-(b)-[link:SAME_AS]-(c) WHERE <any.network(b)> <> <any.network(c)> OR <any.id(b)> < <any.id(c)>
  RETURN b, link, c
  UNION
  WITH a WHERE NOT EXISTS { (a)-[:<any.edges>]-() }
  MATCH (b:<any.accounts>)-[link:SAME_AS]->(c:<any.accounts>)
  RETURN b, link, c LIMIT 12
}
RETURN b, link, c LIMIT 12
