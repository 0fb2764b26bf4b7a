MATCH (entry:LinkctlPastRun)
WHERE entry.cause = $method AND entry.network_a = $a AND entry.network_b = $b
RETURN entry.run AS id, entry.inputs AS inputs, entry.options AS options
ORDER BY entry.at DESC LIMIT 1
