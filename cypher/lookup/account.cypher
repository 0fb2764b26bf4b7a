MATCH (account:Account:`<Network>` {network: $network, id: $id})
RETURN properties(account) AS properties
