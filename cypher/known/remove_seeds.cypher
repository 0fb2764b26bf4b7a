UNWIND range(0, size($a) - 1) AS i
<a.at(a, $a[i], $id_a[i])>
<b.at(b, $b[i], $id_b[i])>
// Filtered afterwards, or the planner would read every seed from the index on `origin` for each pair.
UNWIND [link IN [(a)-[each:SAME_AS]-(b) | each] WHERE link.origin = 'seed' AND <any.wrote(link)>] AS link
DELETE link
RETURN count(*) AS changed
