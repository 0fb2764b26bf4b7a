// Accounts are their positions, and arrive in order, so nothing depends on where the server happens to keep them.
UNWIND range(0, size($neighbours) - 1) AS source
UNWIND $neighbours[source] AS target
RETURN gds.graph.project($name, source, target, {}, {undirectedRelationshipTypes: ['*'], readConcurrency: 1})
