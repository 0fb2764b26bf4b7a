// Just after a load the server's statistics are those of an empty database, so the planner is left no choice.
UNWIND range(0, size($id_a) - 1) AS i
MATCH (a:Account:`<A>` {network: $a, id: $id_a[i]}) USING INDEX SEEK a:`<A>`(network, id)
WITH i, a
MATCH (b:Account:`<B>` {network: $b, id: $id_b[i]}) USING INDEX SEEK b:`<B>`(network, id)
// An account has one link into each network, so the inferred links in a seed's way go.
WITH a, b,
     [near IN [(a)-[link:SAME_AS]-(other) | {link: link, across: other:Account:`<B>` AND other.network = $b}] +
              [(b)-[link:SAME_AS]-(other) | {link: link, across: other:Account:`<A>` AND other.network = $a}]
      WHERE near.across AND near.link.origin = 'inferred' | near.link] AS displaced
FOREACH (link IN displaced | DELETE link)
CREATE (a)-[:SAME_AS {origin: 'seed'}]->(b)
RETURN count(*) AS changed
