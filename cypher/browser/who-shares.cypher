// Who shares $thing
// Up to 100 of the accounts that used a thing, with the links among them.
MATCH (thing:<any.things>) WHERE $thing IN [<any.value(thing)>, <any.kind(thing)> + ':' + <any.value(thing)>]
MATCH (thing)<any.used_by(used)>(account:<any.accounts>)
WITH thing, used, account LIMIT 100
OPTIONAL MATCH (account)-[link:SAME_AS]->(other:<any.accounts>) WHERE EXISTS { (other)<any.uses>(thing) }
RETURN thing, used, account, link, other
