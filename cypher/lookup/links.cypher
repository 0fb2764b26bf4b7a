<network.find(account, $keys)>
MATCH (account)-[link:SAME_AS|NOT_SAME_AS]-(other)
WHERE other <> account AND <any.has(other)> AND <any.wrote(link)>
  AND (link:NOT_SAME_AS OR link.origin IN ['seed', 'review', 'inferred'])
RETURN <network.id(account)> AS id, <any.ref(other)> AS other,
       link {.probability, .round, .by, .at, stand_in: coalesce(link.stand_in, false),
             origin: CASE type(link) WHEN 'SAME_AS' THEN link.origin ELSE 'rejected' END} AS link
ORDER BY other.network, other.id
