UNWIND range(0, size($source) - 1) AS i
MATCH (source) WHERE id(source) = $source[i]
MATCH (target) WHERE id(target) = $target[i]
WITH i, source, target
MATCH (source)-[edge:FOLLOWS]->(target)
WHERE coalesce(edge.type, '') = coalesce($type[i], '')
DELETE edge
