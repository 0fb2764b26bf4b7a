// Only to plan the reading, so it does not matter if a node has become another's.
UNWIND $node AS node
OPTIONAL MATCH (account) WHERE elementId(account) = node
RETURN collect(COUNT { (account)<network.uses>() }) AS degree
