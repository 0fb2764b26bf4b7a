MATCH (node:`<Label>`)
UNWIND keys(node) AS key
RETURN DISTINCT key ORDER BY key
