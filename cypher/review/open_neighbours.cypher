// For each account, its neighbours that have no sure link into the other network.
UNWIND range(0, size($id) - 1) AS i
MATCH (account:Account:`<Network>` {network: $network, id: $id[i]})
USING INDEX SEEK account:`<Network>`(network, id)
MATCH (account)-[:FOLLOWS]-(neighbour:`<Network>`)
WITH neighbour, collect(DISTINCT i) AS accounts
WHERE NOT EXISTS { (neighbour)-[link:SAME_AS]-(:`<Other>`) WHERE link.origin IN ['seed', 'review'] OR link.probability >= $sure }
RETURN collect(accounts) AS accounts
