// An identity that is left with no account goes, unless it is in $staying. Other people's relationships keep a marker.
UNWIND range(0, size($node) - 1) AS i
<any.at(account, $node[i], $network[i], $id[i])>
MATCH (account)-[membership:ACCOUNT_OF]->(identity:LinkctlIdentity)
DELETE membership
WITH DISTINCT identity
// This locks it, so that two transactions cannot each leave it to the other's account.
SET identity.id = identity.id
WITH identity
WHERE NOT elementId(identity) IN $staying
  AND NOT EXISTS { (identity)<-[:ACCOUNT_OF]-(other) WHERE <any.has(other)> }
WITH identity, COUNT { (identity)--() } > 0 AS attached
FOREACH (_ IN CASE WHEN attached THEN [1] ELSE [] END |
  SET identity:LinkctlRemoved
  REMOVE identity:Identity:LinkctlIdentity, identity.since)
FOREACH (_ IN CASE WHEN attached THEN [] ELSE [1] END | DELETE identity)
