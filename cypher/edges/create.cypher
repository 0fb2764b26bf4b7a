// Source s has the edges from $start[s] up to $start[s + 1]. An empty $weight or $type gives null, which is not stored.
UNWIND range(0, size($source) - 1) AS s
<network.at(source, $source[s], $source_id[s])>
UNWIND range($start[s], $start[s + 1] - 1) AS i
<network.at(target, $target[i], $target_id[i])>
CREATE (source)-[:FOLLOWS {weight: $weight[i], type: $type[i]}]->(target)
