MATCH (account:Account:`<Network>` {network: $network, id: $id})-[link:SAME_AS|NOT_SAME_AS]-(other)
USING INDEX SEEK account:`<Network>`(network, id)
WHERE other.network <> $network AND $labels[toStringOrNull(other.network)] IN labels(other)
  AND (link:NOT_SAME_AS OR link.origin IN ['seed', 'review', 'inferred'])
RETURN {network: other.network, id: other.id, name: other[$names[other.network]]} AS other,
       link {.probability, .round, .by, .at,
             origin: CASE type(link) WHEN 'SAME_AS' THEN link.origin ELSE 'rejected' END} AS link
ORDER BY other.network, other.id
