// A row each, because a million in one list would not fit a small heap.
MATCH (entry:LinkctlStanding)
WHERE entry.network_a = $a AND entry.network_b = $b
RETURN entry.id_a AS id_a, entry.id_b AS id_b, entry.origin AS origin
