MATCH (entry:LinkctlHistory)
UNWIND [[entry.network_a, entry.id_a], [entry.network_b, entry.id_b]] AS account
WITH account WHERE account[0] = $network AND account[1] IS NOT NULL
RETURN account[1] AS id
