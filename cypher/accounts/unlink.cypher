// Our links from these accounts into other registered networks. Repeated until none is left.
UNWIND $node AS node
MATCH (account:`<Network>`) WHERE id(account) = node
MATCH (account)-[link:SAME_AS|CANDIDATE|NOT_SAME_AS]-(other:Account)
WHERE other.network <> account.network AND $labels[toStringOrNull(other.network)] IN labels(other)
  AND CASE type(link) WHEN 'SAME_AS' THEN link.origin IN ['seed', 'review', 'inferred']
                      WHEN 'CANDIDATE' THEN link.method IN ['uiutdc', 'ifn-uil'] ELSE true END
WITH link LIMIT $limit
DELETE link
RETURN count(*) AS deleted
