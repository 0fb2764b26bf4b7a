// What a faithful copy has just as many of.
MATCH (node)
UNWIND labels(node) + [''] AS name
RETURN 'node' AS kind, name, count(*) AS count, sum(size(keys(node))) AS properties
UNION ALL
MATCH ()-[it]->()
RETURN 'relationship' AS kind, type(it) AS name, count(*) AS count, sum(size(keys(it))) AS properties
