UNWIND $id AS id
MATCH (account:Account:`<Network>` {network: $network, id: id})
RETURN id, id(account) AS node
