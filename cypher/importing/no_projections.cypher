CALL gds.graph.list() YIELD graphName
RETURN count(*) = 0 AS passed
