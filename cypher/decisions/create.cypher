<a.find(a, $a)>
<b.find(b, $b)>
CREATE (a)-[link:`<Type>`]->(b)
SET link = $properties, link.linkctl = $mark
