MATCH (account:Account:`<Network>` {network: $network, id: $id})
USING INDEX SEEK account:`<Network>`(network, id)
RETURN properties(account) AS properties
