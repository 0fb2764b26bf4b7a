UNWIND $node AS node
MATCH (account) WHERE id(account) = node
RETURN collect(COUNT { (account)-[:FOLLOWS]->() }) AS degree
