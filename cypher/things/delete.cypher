// A thing goes with its last use. Other people's relationships keep their end node, as a bare marker.
UNWIND range(0, size($use) - 1) AS i
MATCH (account)-[use]->(thing) WHERE elementId(use) = $use[i]
  AND CASE WHEN type(use) = 'USED' AND thing:LinkctlThing
           THEN [<network.id(account)>, thing.kind, thing.value] = [$id[i], $kind[i], $thing[i]] END
DELETE use
WITH DISTINCT thing
WHERE NOT EXISTS {
  (thing)<-[other_use:USED]-(other)
  WHERE CASE WHEN other_use.count IS :: INTEGER NOT NULL THEN <any.has(other)> END
}
WITH thing, COUNT { (thing)--() } > 0 AS attached
FOREACH (_ IN CASE WHEN attached THEN [1] ELSE [] END |
  SET thing = {}, thing:LinkctlRemoved
  REMOVE thing:Thing:LinkctlThing)
FOREACH (_ IN CASE WHEN attached THEN [] ELSE [1] END | DELETE thing)
