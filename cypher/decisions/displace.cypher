// A displaced link is noted on its pair's candidate, so that the next run, which rewrites that, forgets it.
MATCH (a:Account:`<A>` {network: $a.network, id: $a.id})
USING INDEX SEEK a:`<A>`(network, id)
MATCH (b:Account:`<B>` {network: $b.network, id: $b.id})
USING INDEX SEEK b:`<B>`(network, id)
MATCH (a)-[link:SAME_AS {origin: 'inferred'}]-(b)
FOREACH (candidate IN [(a)-[each:CANDIDATE]-(b) WHERE each.method = link.method | each] | SET candidate.displaced = $properties)
DELETE link
