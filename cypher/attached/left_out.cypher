// Why these nodes of the label are no accounts: another network's label, or else no id.
UNWIND $node AS element
MATCH (node) WHERE elementId(node) = element
WITH node, [label IN labels(node) WHERE label IN $labels] AS others
WHERE NOT node:LinkctlIdentity|LinkctlThing AND NOT (node:Account AND node.network IS NOT NULL AND others <> [])
RETURN head(others) AS other, count(*) AS count, min(<network.own_id(node)>) AS id, min(elementId(node)) AS node
