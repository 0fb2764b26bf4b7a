<a.find(a, $a)>
<b.find(b, $b)>
MATCH (a)-[link:SAME_AS|NOT_SAME_AS|CANDIDATE]-(b)
WHERE <any.wrote(link)>
  AND CASE type(link) WHEN 'SAME_AS' THEN link.origin IN ['seed', 'review', 'inferred']
                      WHEN 'CANDIDATE' THEN link.method IN $methods ELSE true END
RETURN elementId(link) AS link, type(link) AS type, properties(link) AS properties
