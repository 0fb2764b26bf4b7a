<a.find(a, $a)>
<b.find(b, $b)>
MATCH (a)-[candidate:CANDIDATE]-(b)
WHERE candidate.displaced IS NOT NULL
REMOVE candidate.displaced
CREATE (a)-[link:SAME_AS]->(b)
SET link = $properties, link.linkctl = $mark
