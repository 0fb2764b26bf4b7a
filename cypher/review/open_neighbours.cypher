// For each of these accounts' neighbours that has no sure link into the other network, the accounts next to it.
<network.find(account, $keys)>
WITH account, <network.id(account)> AS id
MATCH (account)-[:<network.edges>]-(neighbour)
WITH neighbour, collect(DISTINCT id) AS accounts
WHERE <network.has(neighbour)> AND NOT EXISTS {
  (neighbour)-[link:SAME_AS]-(:<other.nodes>) WHERE link.origin IN ['seed', 'review'] OR link.probability >= $sure
}
RETURN collect(accounts) AS accounts
