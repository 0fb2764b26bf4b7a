// Least certain links
// The 20 inferred links with the lowest probability.
MATCH (a:<any.accounts>)-[link:SAME_AS {origin: 'inferred'}]->(b:<any.accounts>)
WHERE link.probability IS NOT NULL
RETURN a, link, b
ORDER BY link.probability LIMIT 20
