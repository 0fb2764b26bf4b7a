// Our relationships that touch the network, but no longer join the two networks that they were written for.
// When it is leaving, that is all of them. Until then, seeds and decisions wait for their node to come back.
MATCH (a)-[link:SAME_AS|CANDIDATE|NOT_SAME_AS]->(b)
WHERE CASE WHEN link.linkctl IS :: LIST<STRING> THEN $network IN link.linkctl END
  AND ($leaving OR CASE WHEN link:CANDIDATE OR link.origin = 'inferred'
    THEN a = b OR NOT coalesce([<any.network(a)>, <any.network(b)>] = link.linkctl, false)
         OR elementId(a) IN $left_out OR elementId(b) IN $left_out END)
WITH collect(elementId(link)) AS links
UNWIND range(0, size(links) - 1, $limit) AS first
RETURN links[first..first + $limit] AS link
