// A null in the map removes that property.
UNWIND range(0, size($node) - 1) AS i
MATCH (account:`<Network>`) WHERE id(account) = $node[i]
SET account += $profile[i]
