// Account s has the rows from $start[s] up to $start[s + 1]. Null is not stored.
UNWIND range(0, size($a) - 1) AS s
<a.at(a, $a[s], $id_a[s])>
UNWIND range($start[s], $start[s + 1] - 1) AS i
<b.at(b, $b[i], $id_b[i])>
CREATE (a)-[:`<Type>` <properties.row(i)>]->(b)
