// Source s has the edges from $start[s] up to $start[s + 1]. An empty $weight or $type gives null, which is not stored.
UNWIND range(0, size($source) - 1) AS s
MATCH (source) WHERE id(source) = $source[s]
UNWIND range($start[s], $start[s + 1] - 1) AS i
MATCH (target) WHERE id(target) = $target[i]
CREATE (source)-[:FOLLOWS {weight: $weight[i], type: $type[i]}]->(target)
