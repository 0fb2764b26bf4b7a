MATCH (a:<a.nodes>)-[link:SAME_AS {origin: 'inferred'}]->(b) WHERE <a.has(a)> AND <b.has(b)> AND <any.wrote(link)>
WITH a, b ORDER BY rand() LIMIT $limit
RETURN collect([<a.id(a)>, <b.id(b)>]) AS pairs
