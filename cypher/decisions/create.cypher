MATCH (a:Account:`<A>` {network: $a.network, id: $a.id})
USING INDEX SEEK a:`<A>`(network, id)
MATCH (b:Account:`<B>` {network: $b.network, id: $b.id})
USING INDEX SEEK b:`<B>`(network, id)
CREATE (a)-[link:`<Type>`]->(b)
SET link = $properties
