// The identities with these ids, each with its accounts.
MATCH (identity:LinkctlIdentity) WHERE identity.id IN $identities
MATCH (identity)<-[:ACCOUNT_OF]-(account:Account)
WHERE $labels[toStringOrNull(account.network)] IN labels(account)
RETURN identity.id AS id, collect([account.network, account.id]) AS accounts
