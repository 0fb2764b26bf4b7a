// The likeliest candidates that are not settled: one for every two people, where a person may have several accounts.
// $one_in_a says that a person has only one account in a's network, so that a sure link there leaves no question.
MATCH (a:<a.nodes>)
WHERE <a.has(a)> AND NOT ($one_in_b AND EXISTS { (a)-[link:SAME_AS]-(:<b.nodes>) WHERE link.origin IN ['seed', 'review'] OR link.probability >= $sure })
MATCH (a)-[candidate:CANDIDATE {method: $method}]->(b) WHERE <b.has(b)>
WITH a, b, candidate.score AS score
WHERE NOT ($one_in_a AND EXISTS { (b)-[link:SAME_AS]-(:<a.nodes>) WHERE link.origin IN ['seed', 'review'] OR link.probability >= $sure })
  AND NOT EXISTS { (a)-[link:NOT_SAME_AS]-(b) WHERE <any.wrote(link)> }
WITH a, b, score, CASE WHEN $one_in_a AND $one_in_b THEN [a, b] ELSE
  [each IN [a, b] | coalesce(head([(each)-[:ACCOUNT_OF]->(person:LinkctlIdentity) | person]), each)] END AS people
WHERE CASE WHEN $one_in_a AND $one_in_b THEN true
           WHEN EXISTS { (a)-[:SAME_AS]-(b) }
           THEN EXISTS { (a)-[link:SAME_AS {origin: 'inferred'}]-(b) WHERE coalesce(link.probability, 0) < $sure }
           ELSE people[0] <> people[1] END
WITH <a.id(a)> AS id_a, <b.id(b)> AS id_b, score,
     CASE WHEN people[0] = people[1] THEN [a, b]
          WHEN elementId(people[0]) < elementId(people[1]) THEN people ELSE reverse(people) END AS people
ORDER BY score DESC, id_a, id_b LIMIT $limit
WITH people, head(collect([id_a, id_b, score])) AS pair
ORDER BY pair[2] DESC, pair[0], pair[1]
RETURN collect(pair) AS pairs
