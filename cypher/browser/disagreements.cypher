// Where the methods disagree
// Accounts for which UIUTDC and IFN-UIL put different partners first, UIUTDC's surest first. Both must have run.
MATCH (account:Account)-[candidate:CANDIDATE]->(other:Account)
WITH account, other.network AS network, candidate ORDER BY candidate.score DESC
WITH account, network, collect(candidate) AS ranked
WITH account, [each IN ranked WHERE each.method = 'uiutdc'][0] AS uiutdc,
     [each IN ranked WHERE each.method = 'ifn-uil'][0] AS ifn_uil
WHERE endNode(uiutdc) <> endNode(ifn_uil)
RETURN account, uiutdc, endNode(uiutdc) AS by_uiutdc, ifn_uil, endNode(ifn_uil) AS by_ifn_uil
ORDER BY uiutdc.score DESC LIMIT 20
