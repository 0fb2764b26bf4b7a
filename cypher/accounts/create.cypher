UNWIND range(0, size($id) - 1) AS i
CREATE (account:Account:<network.nodes> {network: $network, id: $id[i]})
SET account += $profile[i]
RETURN collect(elementId(account)) AS nodes
