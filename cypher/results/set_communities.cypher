UNWIND range(0, size($node) - 1) AS i
MATCH (account) WHERE id(account) = $node[i]
WITH account, $community[i] AS community
WHERE coalesce(account.linkctl_community <> community, true)
SET account.linkctl_community = community
