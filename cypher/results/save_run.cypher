MERGE (run:LinkctlRun {id: $properties.id})
SET run = $properties
