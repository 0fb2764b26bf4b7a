// Deletes bookkeeping nodes. Other people's relationships keep their end node, as a bare marker.
MATCH (node:`<Label>`)
WHERE any(key IN $keys WHERE node[key] IN $values)
WITH node, COUNT { (node)--() } > 0 AS attached
FOREACH (_ IN CASE WHEN attached THEN [1] ELSE [] END |
  SET node = {}, node:LinkctlRemoved
  REMOVE node:`<Label>`)
FOREACH (_ IN CASE WHEN attached THEN [] ELSE [1] END | DELETE node)
