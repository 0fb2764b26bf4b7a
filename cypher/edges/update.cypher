// The parameters are those of edges/create.
UNWIND range(0, size($source) - 1) AS s
<network.at(source, $source[s], $source_id[s])>
UNWIND range($start[s], $start[s + 1] - 1) AS i
<network.at(target, $target[i], $target_id[i])>
WITH i, source, target
MATCH (source)-[edge:FOLLOWS]->(target)
WHERE coalesce(edge.type, '') = coalesce($type[i], '')
SET edge.weight = $weight[i]
