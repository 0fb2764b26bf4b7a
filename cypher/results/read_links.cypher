// Links are few, so finding them all is quicker than asking each account.
MATCH (a)-[link:SAME_AS {origin: 'inferred'}]->(b)
WITH link, <a.id(a)> AS a, <b.id(b)> AS b WHERE a IS NOT NULL AND b IS NOT NULL AND <any.wrote(link)>
WITH collect([link, a, b]) AS rows
UNWIND range(0, size(rows) - 1, $limit) AS first
CALL (rows, first) {
  UNWIND rows[first..first + $limit] AS row
  WITH row, row[0] AS each
  RETURN collect(elementId(each)) AS link, collect(row[1]) AS a, collect(row[2]) AS b,
         collect([key IN $keys | CASE key WHEN $count_key THEN size(keys(each)) ELSE each[key] END]) AS values
}
RETURN link, a, b, values
