// The entries that name any of these accounts.
UNWIND range(0, size($id) - 1) AS i
CALL (i) {
  MATCH (entry:LinkctlHistory {id_a: $id[i]}) USING INDEX SEEK entry:LinkctlHistory(id_a)
  WHERE entry.network_a = $network[i]
  RETURN entry
  UNION ALL
  MATCH (entry:LinkctlHistory {id_b: $id[i]}) USING INDEX SEEK entry:LinkctlHistory(id_b)
  WHERE entry.network_b = $network[i]
  RETURN entry
}
WITH DISTINCT entry
RETURN [key IN $keys | entry[key]] AS values, entry:LinkctlStanding AS standing
