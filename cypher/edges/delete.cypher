// The parameters are those of edges/create.
UNWIND range(0, size($source) - 1) AS s
MATCH (source) WHERE id(source) = $source[s]
UNWIND range($start[s], $start[s + 1] - 1) AS i
MATCH (target) WHERE id(target) = $target[i]
WITH i, source, target
MATCH (source)-[edge:FOLLOWS]->(target)
WHERE coalesce(edge.type, '') = coalesce($type[i], '')
DELETE edge
