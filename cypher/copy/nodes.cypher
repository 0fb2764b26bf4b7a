MATCH (node)
RETURN id(node) AS node, labels(node) AS labels, properties(node) AS properties
