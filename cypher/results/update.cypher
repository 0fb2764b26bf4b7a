UNWIND range(0, size($link) - 1) AS i
MATCH (a)-[link]->(b) WHERE elementId(link) = $link[i]
  AND CASE WHEN link:`<Type>` THEN link[$key] = $value END AND <any.wrote(link)>
  AND <a.id(a)> = $id_a[i] AND <b.id(b)> = $id_b[i]
SET link = <properties.row(i)>
