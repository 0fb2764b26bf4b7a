// Matched communities
// The 50 pairs of first-round communities that share most links, and the share of the first one's links that these are.
MATCH (a:<any.accounts>)-[:SAME_AS]->(b:<any.accounts>)
WHERE <any.network(a)> <> <any.network(b)> AND a.linkctl_community IS NOT NULL AND b.linkctl_community IS NOT NULL
WITH <any.network(a)> AS network_a, a.linkctl_community AS community_a,
     <any.network(b)> AS network_b, b.linkctl_community AS community_b, count(*) AS links
WITH network_a, community_a, network_b, sum(links) AS total, collect([community_b, links]) AS matches
UNWIND matches AS match
RETURN network_a, community_a, network_b, match[0] AS community_b, match[1] AS links,
       round(1.0 * match[1] / total, 2) AS share
ORDER BY links DESC, network_a, community_a, community_b LIMIT 50
