UNWIND range(0, size($id_a) - 1) AS i
MATCH (a:Account:`<A>` {network: $a, id: $id_a[i]}) USING INDEX SEEK a:`<A>`(network, id)
WITH i, a
MATCH (b:Account:`<B>` {network: $b, id: $id_b[i]}) USING INDEX SEEK b:`<B>`(network, id)
// Filtered afterwards, or the planner would read every seed from the index on `origin` for each pair.
UNWIND [link IN [(a)-[each:SAME_AS]-(b) | each] WHERE link.origin = 'seed'] AS link
DELETE link
RETURN count(*) AS changed
