// The label's nodes, and their edges in rows of at most $limit. `source` counts the nodes in the order in which they come.
// While a statement runs, no element id is given to another node, so one is enough to name a target.
MATCH (node:<network.nodes>)
WITH collect(node) AS nodes
UNWIND range(0, size(nodes) - 1, $accounts) AS first
WITH first, nodes[first..first + $accounts] AS page
CALL (first, page) {
  UNWIND range(0, size(page) - 1) AS i
  WITH first + i AS source, page[i] AS account
  MATCH (account)-[edge:<network.edges>]->(target)
  RETURN collect(source) AS sources, collect(target) AS targets, collect(CASE WHEN $detailed THEN edge END) AS edges
}
UNWIND range(0, size(sources), $limit) AS start
WITH CASE start WHEN 0 THEN page ELSE [] END AS page, sources[start..start + $limit] AS source,
     targets[start..start + $limit] AS targets, edges[start..start + $limit] AS edges
RETURN [account IN page | elementId(account)] AS node, [account IN page | <network.id(account)>] AS id,
       source, [target IN targets | elementId(target)] AS target,
       [edge IN edges | toFloatOrNull(edge.weight)] AS weight, [edge IN edges | <network.edge_type(edge)>] AS type
