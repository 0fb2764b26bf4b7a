// The entries that name these accounts, or with no $id any of the network. Repeated until none is left.
// Other people's relationships keep their end node, as a bare marker.
CALL () {
  UNWIND $id AS id
  MATCH (entry:LinkctlHistory {id_a: id}) USING INDEX SEEK entry:LinkctlHistory(id_a)
  WHERE entry.network_a = $network
  RETURN entry
  UNION ALL
  UNWIND $id AS id
  MATCH (entry:LinkctlHistory {id_b: id}) USING INDEX SEEK entry:LinkctlHistory(id_b)
  WHERE entry.network_b = $network
  RETURN entry
  UNION ALL
  UNWIND CASE WHEN $id IS NULL THEN [$network] ELSE [] END AS network
  CALL (network) {
    MATCH (entry:LinkctlHistory) WHERE network IN [entry.network_a, entry.network_b]
    RETURN entry
  }
  RETURN entry
}
WITH DISTINCT entry LIMIT $limit
WITH entry, COUNT { (entry)--() } > 0 AS attached
FOREACH (_ IN CASE WHEN attached THEN [1] ELSE [] END |
  SET entry = {}, entry:LinkctlRemoved
  REMOVE entry:LinkctlHistory:LinkctlStanding:LinkctlReason:LinkctlPastRun)
FOREACH (_ IN CASE WHEN attached THEN [] ELSE [1] END | DELETE entry)
RETURN count(*) AS deleted
