// The accounts that a link or an identity joins to these.
UNWIND range(0, size($node) - 1) AS i
<any.at(account, $node[i], $network[i], $id[i])>
// An identity is opened once, however many of its accounts are among these.
UNWIND [(account)-[link:SAME_AS]-(other) WHERE <any.wrote(link)> | other] +
       [(account)-[:ACCOUNT_OF]->(it:LinkctlIdentity) | it] AS near
WITH DISTINCT near
UNWIND CASE WHEN near:LinkctlIdentity THEN [(near)<-[:ACCOUNT_OF]-(member) | member] ELSE [near] END AS other
WITH other WHERE <any.has(other)>
RETURN collect(DISTINCT [elementId(other), <any.network(other)>, <any.id(other)>]) AS accounts
