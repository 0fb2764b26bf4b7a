MATCH (entry:LinkctlReason) WHERE entry.reason IN $reasons
REMOVE entry.reason, entry:LinkctlReason
