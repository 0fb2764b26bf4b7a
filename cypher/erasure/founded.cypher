// The identities with these ids, each with its accounts.
MATCH (identity:LinkctlIdentity) WHERE identity.id IN $identities
MATCH (identity)<-[:ACCOUNT_OF]-(account) WHERE <any.has(account)>
RETURN identity.id AS id, collect([<any.network(account)>, <any.id(account)>]) AS accounts
