// A row for every $limit nodes of the label. One that is no account has no id.
MATCH (node:<network.nodes>)
WITH collect(node) AS nodes
UNWIND range(0, size(nodes) - 1, $limit) AS first
WITH nodes[first..first + $limit] AS page
RETURN [account IN page | elementId(account)] AS node,
       [account IN page | <network.id(account)>] AS id,
       [key IN $keys | [value IN [account IN page | account[key]] | <network.text(value)>]] AS columns
