// These accounts' relationships to things, as columns. `account` is a position in $node.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
MATCH (account)<network.uses(use)>(thing)
WITH i, use, <network.thing(use, thing)> AS named, CASE WHEN $detailed THEN <network.details(use, thing)> END AS details
WHERE named IS NOT NULL
RETURN collect(i) AS account, collect(named[0]) AS kind, collect(named[1]) AS thing, collect(<network.count(use)>) AS count,
       collect(details) AS details, collect(CASE WHEN $addressed THEN elementId(use) END) AS use
