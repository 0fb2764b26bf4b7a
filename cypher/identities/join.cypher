UNWIND range(0, size($node) - 1) AS i
<any.at(account, $node[i], $network[i], $id[i])>
MATCH (identity) WHERE elementId(identity) = $identity_node[i]
  AND CASE WHEN identity:LinkctlIdentity THEN identity.id = $identity[i] END
CREATE (account)-[:ACCOUNT_OF {linkctl: CASE WHEN $network[i] IN $attached THEN [$network[i]] END}]->(identity)
