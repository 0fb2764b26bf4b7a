// The caller is the only writer, so a writer's projection was left by one that was killed. A reader's may be in use.
CALL gds.graph.list() YIELD graphName, database, creationTime
WHERE database = $database
  AND (graphName STARTS WITH $writer OR (graphName STARTS WITH $reader AND creationTime < datetime() - duration('P1D')))
CALL gds.graph.drop(graphName, false) YIELD graphName AS dropped
RETURN dropped
