// Our links from these accounts to those of any registered network, their own too. Repeated until none is left.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
MATCH (account)-[link:SAME_AS|CANDIDATE|NOT_SAME_AS]-(other)
WHERE CASE WHEN <any.has(other)> THEN true ELSE link.linkctl IS NOT NULL END AND <any.wrote(link)>
  AND CASE type(link) WHEN 'SAME_AS' THEN link.origin IN ['seed', 'review', 'inferred']
                      WHEN 'CANDIDATE' THEN link.method IN $methods ELSE true END
WITH DISTINCT link LIMIT $limit
DELETE link
RETURN count(*) AS deleted
