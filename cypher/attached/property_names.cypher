MATCH (node:`<Label>`) WHERE none(label IN labels(node) WHERE label IN $other_labels)
UNWIND keys(node) AS key
RETURN DISTINCT key ORDER BY key
