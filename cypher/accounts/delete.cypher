// By now only other people's relationships can be left. They keep their end node, as a bare marker.
UNWIND range(0, size($node) - 1) AS i
<network.at(account, $node[i], $id[i])>
WITH account, COUNT { (account)--() } > 0 AS attached
FOREACH (_ IN CASE WHEN attached THEN [1] ELSE [] END |
  SET account += $blank, account:LinkctlRemoved
  REMOVE account:Account:<network.nodes>)
FOREACH (_ IN CASE WHEN attached THEN [] ELSE [1] END | DELETE account)
RETURN count(CASE WHEN attached THEN 1 END) AS attached
