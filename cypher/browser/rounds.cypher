// Links per round
// The inferred links, by the round since which each has stood. A link that a later round withdrew is not counted.
MATCH (a:<any.accounts>)-[link:SAME_AS {origin: 'inferred'}]->(b:<any.accounts>)
RETURN <any.network(a)> AS network_a, <any.network(b)> AS network_b, link.round AS round, count(*) AS links,
       round(avg(link.probability), 3) AS mean_probability
ORDER BY network_a, network_b, round
