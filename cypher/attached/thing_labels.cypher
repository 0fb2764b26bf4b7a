// What these accounts' things are called, and one relationship with each label and set of properties.
MATCH (account:<network.nodes>)<network.uses(use)>(thing)
WITH labels(thing) AS labels, keys(use) AS keys, count(*) AS uses, min(elementId(use)) AS example
MATCH ()-[use]->() WHERE elementId(use) = example
RETURN labels, uses, keys, [value IN [key IN keys | use[key]] | <network.text(value)>] AS values,
       [key IN keys WHERE use[key] IS :: POINT] AS points
ORDER BY uses DESC, keys
