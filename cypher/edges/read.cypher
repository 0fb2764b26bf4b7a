// Each target once, with its edges: the source's position in $node, and if $detailed the weight and type too.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
MATCH (account)-[edge:<network.edges>]->(target)
WITH target, collect(CASE WHEN $detailed
  THEN [i, coalesce(toFloatOrNull(edge.weight), NaN), coalesce(<network.edge_type(edge)>, '')] ELSE i END) AS edges
WITH <network.id(target)> AS target, edges WHERE target IS NOT NULL
RETURN collect(target) AS target, collect(edges) AS edges
