UNWIND $id AS id
MATCH (account:Account:`<Network>` {network: $network, id: id})
USING INDEX SEEK account:`<Network>`(network, id)
RETURN id, id(account) AS node
