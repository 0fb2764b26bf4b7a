// Accounts are their positions, and arrive in order, so nothing depends on where the server happens to keep them.
// An account's neighbours are one text, because a list of numbers would take four times the heap.
UNWIND range(0, size($source) - 1) AS i
WITH $source[i] AS source, $neighbours[i] AS neighbours
UNWIND split(neighbours, ',') AS target
RETURN gds.graph.project($name, source, toInteger(target), {}, {undirectedRelationshipTypes: ['*'], readConcurrency: 1})
