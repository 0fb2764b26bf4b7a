UNWIND range(0, size($id) - 1) AS i
CREATE (identity:Identity:LinkctlIdentity {id: $id[i], since: $since})
WITH identity, i
UNWIND $members[i] AS member
MATCH (account) WHERE id(account) = member
CREATE (account)-[:ACCOUNT_OF]->(identity)
