// Around a label's first $limit nodes: each type with the labels at its other end, and how often that end is shared.
MATCH (node:`<Label>`)
WITH node LIMIT $limit
CALL (node) { MATCH (node)-[each]-(other) RETURN type(each) AS type, other LIMIT 200 }
WITH DISTINCT type, other
CALL (type, other) { MATCH (other)-[each]-(user) WHERE type(each) = type WITH DISTINCT user LIMIT 2 RETURN count(*) AS users }
RETURN type, labels(other) AS labels, count(CASE WHEN users > 1 THEN 1 END) AS shared
ORDER BY type
