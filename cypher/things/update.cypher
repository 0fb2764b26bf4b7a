// A null removes that list.
UNWIND range(0, size($use) - 1) AS i
MATCH (account)-[use]->(thing) WHERE elementId(use) = $use[i]
  AND CASE WHEN type(use) = 'USED' AND thing:LinkctlThing
           THEN [<network.id(account)>, thing.kind, thing.value] = [$id[i], $kind[i], $thing[i]] END
SET use.count = $count[i], use.times = $times[i], use.lats = $lats[i], use.lons = $lons[i]
