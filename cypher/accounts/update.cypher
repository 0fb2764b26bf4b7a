// A null in the map removes that property.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
SET account += $profile[i]
