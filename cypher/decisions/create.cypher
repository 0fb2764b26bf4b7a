MATCH (a:Account:`<A>` {network: $a.network, id: $a.id})
MATCH (b:Account:`<B>` {network: $b.network, id: $b.id})
CREATE (a)-[link:`<Type>`]->(b)
SET link = $properties
