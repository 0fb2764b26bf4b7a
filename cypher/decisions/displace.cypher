// A displaced link is noted on its pair's candidate, so that the next run, which rewrites that, forgets it.
<a.find(a, $a)>
<b.find(b, $b)>
MATCH (a)-[link:SAME_AS {origin: 'inferred'}]-(b) WHERE <any.wrote(link)>
FOREACH (candidate IN [(a)-[each:CANDIDATE]-(b) WHERE each.method = link.method AND <any.wrote(each)> | each] |
  SET candidate.displaced = $properties)
DELETE link
