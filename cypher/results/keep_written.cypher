MATCH (run:LinkctlRun {id: $run})
SET run += $written
