// The identities with a node that is no account any more, or with none at all.
MATCH (identity:LinkctlIdentity)
WHERE NOT EXISTS { (identity)<-[:ACCOUNT_OF]-() } OR EXISTS {
  (identity)<-[membership:ACCOUNT_OF]-(node)
  WHERE membership.linkctl IS NOT NULL AND (NOT <any.has(node)> OR elementId(node) IN $left_out)
}
RETURN collect(elementId(identity)) AS identity
