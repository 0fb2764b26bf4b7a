// The accounts that a link or an identity joins to these.
UNWIND $node AS node
MATCH (account) WHERE id(account) = node
UNWIND [(account)-[:SAME_AS]-(other) | other] +
       [(account)-[:ACCOUNT_OF]->(:LinkctlIdentity)<-[:ACCOUNT_OF]-(other) | other] AS other
WITH other WHERE other:Account AND $labels[toStringOrNull(other.network)] IN labels(other)
RETURN collect(DISTINCT id(other)) AS nodes
