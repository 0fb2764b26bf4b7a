MATCH (entry:LinkctlReason)
RETURN DISTINCT entry.reason AS reason
