WITH EXISTS { (:LinkctlRun {networks: [$network_a, $network_a]}) } AS several_a,
     EXISTS { (:LinkctlRun {networks: [$network_b, $network_b]}) } AS several_b
UNWIND range(0, size($a) - 1) AS i
<a.at(a, $a[i], $id_a[i])>
<b.at(b, $b[i], $id_b[i])>
// The inferred links in a seed's way go: that of its own pair, and any rival in a network without duplicates.
WITH a, b,
     [link IN [(a)-[each:SAME_AS]-(other) WHERE <b.has(other)> AND (other = b OR NOT several_b) | each] +
              [(b)-[each:SAME_AS]-(other) WHERE <a.has(other)> AND NOT several_a | each]
      WHERE link.origin = 'inferred' AND <any.wrote(link)>] AS displaced
FOREACH (link IN displaced | DELETE link)
CREATE (a)-[:SAME_AS {origin: 'seed', linkctl: $mark}]->(b)
RETURN count(*) AS changed
