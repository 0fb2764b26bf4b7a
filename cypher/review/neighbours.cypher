<network.find(account, $keys)>
MATCH (account)-[:<network.edges>]-(neighbour)
WHERE neighbour <> account AND <network.has(neighbour)> AND NOT <network.id(neighbour)> IN $erased
WITH DISTINCT neighbour ORDER BY <network.id(neighbour)>
WITH collect(neighbour) AS neighbours
RETURN size(neighbours) AS total, [each IN neighbours[$start..$stop] | <network.ref(each)>] AS accounts
