// These accounts with their identities, and the links and rejections that lead from them.
UNWIND $node AS node
MATCH (account) WHERE id(account) = node
RETURN collect([node, account.network, account.id] + coalesce(
         head([(account)-[:ACCOUNT_OF]->(it:LinkctlIdentity) | [id(it), it.id, it.since]]), [-1, null, null]
       )) AS accounts,
       collect([(account)-[link:SAME_AS|NOT_SAME_AS]->(other) |
         [node, id(other), CASE type(link) WHEN 'SAME_AS' THEN link.origin ELSE 'rejected' END, link.probability]
       ]) AS links
