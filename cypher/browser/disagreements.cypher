// Where the methods disagree
// Up to 20 accounts whose best partner by the method that links is not another's, surest first. Both must have run.
MATCH (run:LinkctlRun) WHERE run.links IS NOT NULL
WITH collect(run.method) AS linking
MATCH (account:<any.accounts>)-[candidate:CANDIDATE]->(other:<any.accounts>)
WITH linking, account, <any.network(other)> AS network, candidate ORDER BY candidate.score DESC
WITH linking, account, network, candidate.method AS method, head(collect(candidate)) AS best
WITH linking, account, network, collect(best) AS bests
UNWIND [each IN bests WHERE each.method IN linking] AS first
UNWIND [each IN bests WHERE endNode(each) <> endNode(first)] AS second
RETURN account, first, endNode(first) AS by_first, second, endNode(second) AS by_second
ORDER BY first.score DESC LIMIT 20
