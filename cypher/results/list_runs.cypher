MATCH (run:LinkctlRun)
WHERE run.inputs IS NOT NULL
RETURN properties(run) AS run
ORDER BY run.networks, run.method, run.at
