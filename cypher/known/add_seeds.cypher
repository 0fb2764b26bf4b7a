UNWIND range(0, size($id_a) - 1) AS i
MATCH (a:Account:`<A>` {network: $a, id: $id_a[i]})
MATCH (b:Account:`<B>` {network: $b, id: $id_b[i]})
// An account has one link into each network, so the inferred links in a seed's way go.
WITH a, b,
     [(a)-[link:SAME_AS {origin: 'inferred'}]-(:Account:`<B>` {network: $b}) | link] +
     [(b)-[link:SAME_AS {origin: 'inferred'}]-(:Account:`<A>` {network: $a}) | link] AS displaced
FOREACH (link IN displaced | DELETE link)
CREATE (a)-[:SAME_AS {origin: 'seed'}]->(b)
RETURN count(*) AS changed
