// Friends missing for $id
// Up to 60 people next to it in one network who have an account in the other, but are not next to it there.
MATCH (account:<any.accounts>) WHERE $id IN [<any.id(account)>, <any.network(account)> + ':' + <any.id(account)>]
MATCH (account)-[link:SAME_AS]-(partner:<any.accounts>) WHERE <any.network(partner)> <> <any.network(account)>
UNWIND [[account, partner], [partner, account]] AS sides
WITH account, link, partner, sides[0] AS here, sides[1] AS there
MATCH (here)-[edge:<any.edges>]-(friend)-[same:SAME_AS]-(missing:<any.accounts>)
WHERE <any.network(missing)> = <any.network(there)> AND NOT EXISTS { (friend)-[:SAME_AS]-()-[:<any.edges>]-(there) }
WITH account, link, partner, friend, same, missing, head(collect(edge)) AS edge
RETURN account, link, partner, edge, friend, same, missing LIMIT 60
