UNWIND $id_a AS id
MATCH (entry:LinkctlHistory {id_a: id}) USING INDEX SEEK entry:LinkctlHistory(id_a)
WHERE entry.reason IS NOT NULL
SET entry:LinkctlReason
