CALL gds.graph.list() YIELD graphName
WHERE NOT graphName STARTS WITH 'linkctl_'
RETURN graphName AS name ORDER BY name
