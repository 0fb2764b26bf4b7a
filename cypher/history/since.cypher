MATCH (entry:LinkctlHistory)
WHERE entry.at >= $since
RETURN [key IN $keys | entry[key]] AS values
