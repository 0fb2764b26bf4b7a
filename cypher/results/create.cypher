UNWIND range(0, size($a) - 1) AS i
<a.at(a, $a[i], $id_a[i])>
<b.at(b, $b[i], $id_b[i])>
CREATE (a)-[link:`<Type>`]->(b)
SET link = $properties[i]
