<network.find(account, $keys)>
MATCH (account)-[:<network.edges>]-(neighbour)
RETURN collect(DISTINCT <network.id(neighbour)>) AS ids
