MATCH (a)-[it]->(b)
RETURN type(it) AS type, elementId(a) AS a, elementId(b) AS b, properties(it) AS properties
