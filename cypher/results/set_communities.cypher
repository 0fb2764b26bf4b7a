UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])> AND coalesce(account.linkctl_community <> $community[i], true)
SET account.linkctl_community = $community[i]
