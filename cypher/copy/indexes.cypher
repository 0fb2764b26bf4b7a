SHOW INDEXES YIELD name, type, owningConstraint, createStatement
WHERE owningConstraint IS NULL
