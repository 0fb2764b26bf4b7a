UNWIND range(0, size($id_a) - 1) AS i
MATCH (a:Account:`<A>` {network: $a, id: $id_a[i]})
MATCH (b:Account:`<B>` {network: $b, id: $id_b[i]})
MATCH (a)-[link:SAME_AS]-(b) WHERE link.origin = 'seed'
DELETE link
RETURN count(*) AS changed
