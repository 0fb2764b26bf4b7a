UNWIND $node AS node
MATCH (a) WHERE id(a) = node
MATCH (a)-[link:`<Type>`]->(b:`<B>`)
WHERE link[$key] = $value
RETURN collect(id(link)) AS link, collect(node) AS a, collect(id(b)) AS b,
       collect([key IN $keys | link[key]]) AS values
