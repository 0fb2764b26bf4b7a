MATCH (a:Account:`<A>` {network: $a})-[:SAME_AS {origin: 'inferred'}]->(b:`<B>`)
WITH a, b ORDER BY rand() LIMIT $limit
RETURN collect([a.id, b.id]) AS pairs
