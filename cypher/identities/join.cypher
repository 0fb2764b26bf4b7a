UNWIND range(0, size($node) - 1) AS i
MATCH (account) WHERE id(account) = $node[i]
MATCH (identity) WHERE id(identity) = $identity[i]
CREATE (account)-[:ACCOUNT_OF]->(identity)
