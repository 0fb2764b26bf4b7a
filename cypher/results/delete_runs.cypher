MATCH (run:LinkctlRun)
WHERE run.id IN $ids
DETACH DELETE run
