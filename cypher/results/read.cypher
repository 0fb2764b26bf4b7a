UNWIND range(0, size($node) - 1) AS i
<a.at(a, $node[i], $id[i])>
MATCH (a)-[link:`<Type>`]->(b)
WITH i, link, CASE WHEN link[$key] = $value AND <any.wrote(link)> THEN <b.id(b)> END AS b WHERE b IS NOT NULL
RETURN collect(elementId(link)) AS link, collect(i) AS a, collect(b) AS b,
       collect([key IN $keys | CASE key WHEN $count_key THEN size(keys(link)) ELSE link[key] END]) AS values
