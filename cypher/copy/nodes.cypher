MATCH (node)
RETURN labels(node) AS labels, elementId(node) AS node, properties(node) AS properties
