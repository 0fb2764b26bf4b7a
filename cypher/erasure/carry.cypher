// Known pairs that followed from an erased account's. Each takes the place of an inferred link between the same two.
UNWIND range(0, size($a) - 1) AS i
<a.at(a, $a[i], $id_a[i])>
<b.at(b, $b[i], $id_b[i])>
WITH a, b, $origin[i] AS origin,
     [link IN [(a)-[each:SAME_AS]-(b) | each] WHERE link.origin = 'inferred' AND <any.wrote(link)>] AS displaced
FOREACH (link IN displaced | DELETE link)
FOREACH (_ IN CASE origin WHEN 'seed' THEN [1] ELSE [] END | CREATE (a)-[:SAME_AS {origin: origin, linkctl: $mark}]->(b))
FOREACH (_ IN CASE origin WHEN 'review' THEN [1] ELSE [] END |
  CREATE (a)-[:SAME_AS {origin: origin, by: $by, at: $at, linkctl: $mark}]->(b))
FOREACH (_ IN CASE origin WHEN 'rejected' THEN [1] ELSE [] END |
  CREATE (a)-[:NOT_SAME_AS {by: $by, at: $at, linkctl: $mark}]->(b))
RETURN count(*) AS changed
