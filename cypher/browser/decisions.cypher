// Latest decisions
// The 50 pairs that were last confirmed or rejected.
MATCH (a:<any.accounts>)-[decision:SAME_AS|NOT_SAME_AS]->(b:<any.accounts>)
WHERE decision:NOT_SAME_AS OR decision.origin = 'review'
RETURN a, decision, b
ORDER BY decision.at DESC LIMIT 50
