// The label is tested inside CASE, or the planner might read every node that has it for each row.
UNWIND range(0, size($id_a) - 1) AS i
MATCH (entry:LinkctlHistory {id_a: $id_a[i]}) USING INDEX SEEK entry:LinkctlHistory(id_a)
WHERE CASE WHEN entry:LinkctlStanding THEN entry.id_b = $id_b[i] AND entry.origin = $shared.origin
           AND entry.network_a = $shared.network_a AND entry.network_b = $shared.network_b END
REMOVE entry:LinkctlStanding
