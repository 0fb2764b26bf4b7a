// These accounts with their identities, and the links and rejections that lead from them.
UNWIND range(0, size($node) - 1) AS i
<any.at(account, $node[i], $network[i], $id[i])>
RETURN collect([$node[i], $network[i], $id[i]] + coalesce(
         head([(account)-[:ACCOUNT_OF]->(it:LinkctlIdentity) | [elementId(it), it.id, it.since]]), [null, null, null]
       )) AS accounts,
       collect([(account)-[link:SAME_AS|NOT_SAME_AS]->(other) WHERE <any.wrote(link)> |
         [$network[i], $id[i], <any.network(other)>, <any.id(other)>,
          CASE type(link) WHEN 'SAME_AS' THEN link.origin ELSE 'rejected' END, link.probability]
       ]) AS links
