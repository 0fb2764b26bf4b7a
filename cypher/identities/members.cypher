// Every identity's accounts, in rows for $limit identities each.
MATCH (identity:LinkctlIdentity)
WITH collect(identity) AS identities
UNWIND range(0, size(identities) - 1, $limit) AS first
CALL (identities, first) {
  UNWIND identities[first..first + $limit] AS identity
  MATCH (identity)<-[:ACCOUNT_OF]-(account)
  WITH account, identity, identity.id AS id, coalesce(identity.since, '') AS since WHERE id IS NOT NULL
  RETURN collect(elementId(account)) AS node, collect(elementId(identity)) AS identity_node,
         collect(id) AS identity, collect(since) AS since
}
RETURN node, identity_node, identity, since
