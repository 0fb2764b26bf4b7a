UNWIND $node AS node
MATCH (a) WHERE id(a) = node
MATCH (a)-[link:`<Type>`]->(b:`<B>`)
WHERE link[$key] = $value
RETURN collect(id(link)) AS link, collect(node) AS a, collect(id(b)) AS b,
       collect([key IN $keys | CASE key WHEN $count_key THEN size(keys(link)) ELSE link[key] END]) AS values
