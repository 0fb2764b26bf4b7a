// Each property of the label, with its longest text and its longest list of numbers.
MATCH (node:<network.nodes>) WHERE <network.has(node)>
UNWIND keys(node) AS key
WITH key, node[key] AS value
RETURN key, count(CASE WHEN value IS :: STRING THEN 1 END) AS texts,
       avg(CASE WHEN value IS :: STRING THEN size(value) ELSE 10 END) AS length,
       max(CASE WHEN value IS :: LIST<INTEGER> OR value IS :: LIST<FLOAT> THEN size(value) ELSE 0 END) AS numbers
ORDER BY key
