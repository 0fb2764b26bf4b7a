// Every link and rejection, in rows of $limit.
MATCH ()-[link:SAME_AS|NOT_SAME_AS]->() WHERE <any.wrote(link)>
WITH collect(link) AS links
UNWIND range(0, size(links) - 1, $limit) AS first
CALL (links, first) {
  UNWIND links[first..first + $limit] AS link
  WITH link, startNode(link) AS a, endNode(link) AS b
  RETURN collect([<any.network(a)>, <any.id(a)>, <any.network(b)>, <any.id(b)>,
                  CASE type(link) WHEN 'SAME_AS' THEN link.origin ELSE 'rejected' END, link.probability]) AS page
}
RETURN page
