CALL gds.graph.list() YIELD graphName, database
WHERE graphName STARTS WITH $prefix AND database = $database
CALL gds.graph.drop(graphName, false) YIELD graphName AS dropped
RETURN dropped
