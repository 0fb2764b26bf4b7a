// The properties of a label's first $limit nodes.
MATCH (node:`<Label>`) WHERE NOT node:LinkctlThing|LinkctlIdentity
WITH node LIMIT $limit
WITH collect(node) AS nodes
UNWIND nodes AS node
UNWIND keys(node) AS key
WITH size(nodes) AS total, key, node[key] AS value
WITH total, key, count(*) AS filled, count(DISTINCT value) AS different,
     count(CASE WHEN value IS :: STRING OR value = toIntegerOrNull(value) THEN 1 END) AS plain,
     count(CASE WHEN value IS :: POINT THEN 1 END) AS points
RETURN key, 1.0 * filled / total AS share, different = filled AS is_distinct, plain = filled AS is_plain,
       points > 0 AS is_point
ORDER BY key
