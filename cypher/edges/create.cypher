// An empty $weight or $type list gives null, which stores nothing.
UNWIND range(0, size($source) - 1) AS i
MATCH (source) WHERE id(source) = $source[i]
MATCH (target) WHERE id(target) = $target[i]
CREATE (source)-[:FOLLOWS {weight: $weight[i], type: $type[i]}]->(target)
