UNWIND $node AS node
MATCH (source) WHERE id(source) = node
MATCH (source)-[edge:FOLLOWS]->(target)
RETURN collect(node) AS source,
       collect(id(target)) AS target,
       collect(CASE WHEN $weighted THEN coalesce(toFloatOrNull(edge.weight), NaN) END) AS weight,
       collect(CASE WHEN $typed THEN coalesce(toStringOrNull(edge.type), '') END) AS type
