MATCH (a:Account:`<A>` {network: $a.network, id: $a.id})
USING INDEX SEEK a:`<A>`(network, id)
MATCH (b:Account:`<B>` {network: $b.network, id: $b.id})
USING INDEX SEEK b:`<B>`(network, id)
MATCH (a)-[candidate:CANDIDATE]-(b)
WHERE candidate.displaced IS NOT NULL
  AND NOT EXISTS { (a)-[taken:SAME_AS]-(:`<B>`) WHERE taken.origin IN ['seed', 'review', 'inferred'] }
  AND NOT EXISTS { (b)-[taken:SAME_AS]-(:`<A>`) WHERE taken.origin IN ['seed', 'review', 'inferred'] }
REMOVE candidate.displaced
CREATE (a)-[link:SAME_AS]->(b)
SET link = $properties
