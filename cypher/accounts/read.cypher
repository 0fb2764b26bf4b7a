UNWIND $node AS node
MATCH (account) WHERE id(account) = node
RETURN collect(node) AS node,
       collect(account.id) AS id,
       collect([key IN $keys | coalesce(toStringOrNull(account[key]), '')]) AS profile
