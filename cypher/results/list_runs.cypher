MATCH (run:LinkctlRun)
WHERE run.inputs IS NOT NULL
RETURN run {.*, checksums: null} AS run
ORDER BY run.networks, run.method, run.at
