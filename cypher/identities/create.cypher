// Each account joins a new identity with the id $identity[i].
UNWIND range(0, size($node) - 1) AS i
<any.at(account, $node[i], $network[i], $id[i])>
WITH $identity[i] AS id, collect([account, CASE WHEN $network[i] IN $attached THEN [$network[i]] END]) AS members
CREATE (identity:Identity:LinkctlIdentity {id: id, since: $since})
WITH identity, members
UNWIND members AS member
WITH identity, member[0] AS account, member[1] AS mark
CREATE (account)-[:ACCOUNT_OF {linkctl: mark}]->(identity)
