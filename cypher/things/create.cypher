// Thing t has the uses from $start[t] up to $start[t + 1]. Nothing here walks a thing's relationships, which may be millions.
UNWIND range(0, size($kind) - 1) AS t
MERGE (thing:LinkctlThing {kind: $kind[t], value: $thing[t]})
ON CREATE SET thing:Thing
WITH t, thing
UNWIND range($start[t], $start[t + 1] - 1) AS i
<network.at(account, $node[i], $id[i])>
CREATE (account)-[:USED {count: $count[i], times: $times[i], lats: $lats[i], lons: $lons[i]}]->(thing)
