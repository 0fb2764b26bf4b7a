// Account s has the rows from $start[s] up to $start[s + 1], and row i leads to $b[$to[i]]. Null is not stored.
UNWIND range(0, size($b) - 1) AS t
OPTIONAL <b.at(b, $b[t], $id_b[t])>
WITH b ORDER BY t
WITH collect([b]) AS ends
UNWIND range(0, size($a) - 1) AS s
<a.at(a, $a[s], $id_a[s])>
UNWIND range($start[s], $start[s + 1] - 1) AS i
WITH a, i, ends[$to[i]][0] AS b WHERE b IS NOT NULL
CREATE (a)-[:`<Type>` <properties.row(i)>]->(b)
