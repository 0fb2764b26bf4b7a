// The entries share `$shared`. `<Mark>` is their second label, or else the first again.
UNWIND range(0, size($id_a) - 1) AS i
CREATE (entry:LinkctlHistory:`<Mark>` {id_a: $id_a[i], id_b: $id_b[i], probability: $probability[i]})
SET entry += $shared
