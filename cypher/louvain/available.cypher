SHOW PROCEDURES YIELD name
WHERE name = 'gds.louvain.stream'
RETURN name
