// Other people's relationships keep their end node, as a bare marker.
UNWIND $identity AS element
MATCH (identity) WHERE elementId(identity) = element AND CASE WHEN identity:LinkctlIdentity THEN true END
FOREACH (stray IN [(identity)<-[membership:ACCOUNT_OF]-(node)
  WHERE membership.linkctl IS NOT NULL AND (NOT <any.has(node)> OR elementId(node) IN $left_out) | membership] | DELETE stray)
WITH identity WHERE NOT EXISTS { (identity)<-[:ACCOUNT_OF]-(other) WHERE <any.has(other)> }
WITH identity, COUNT { (identity)--() } > 0 AS attached
FOREACH (_ IN CASE WHEN attached THEN [1] ELSE [] END |
  SET identity:LinkctlRemoved
  REMOVE identity:Identity:LinkctlIdentity, identity.since)
FOREACH (_ IN CASE WHEN attached THEN [] ELSE [1] END | DELETE identity)
