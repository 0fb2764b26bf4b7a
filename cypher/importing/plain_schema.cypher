// Every constraint that Community Edition has is backed by an index of the same name.
SHOW INDEXES YIELD name, type
WHERE type <> 'LOOKUP' AND NOT name STARTS WITH 'linkctl_'
RETURN count(*) = 0 AS passed
