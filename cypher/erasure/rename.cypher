MATCH (identity:LinkctlIdentity) WHERE identity.id IN keys($renamed)
SET identity.id = $renamed[identity.id]
