MATCH (a)-[it]->(b)
RETURN id(a) AS a, id(b) AS b, type(it) AS type, properties(it) AS properties
