MATCH (entry:LinkctlStanding)
WHERE entry.network_a = $a AND entry.network_b = $b
RETURN entry.origin AS origin, collect(entry.id_a) AS id_a, collect(entry.id_b) AS id_b
