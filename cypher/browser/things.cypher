// Things of $id
// Its 20 rarest things that someone else used too, each with up to 10 of those accounts.
MATCH (account:<any.accounts>) WHERE $id IN [<any.id(account)>, <any.network(account)> + ':' + <any.id(account)>]
MATCH (account)<any.uses(used)>(thing:<any.things>)
WITH account, used, thing, COUNT { (thing)<any.used_by>() } AS users WHERE users > 1
WITH account, used, thing ORDER BY users, <any.kind(thing)>, <any.value(thing)> LIMIT 20
CALL (account, thing) {
  MATCH (thing)<any.used_by(also)>(other:<any.accounts>) WHERE other <> account RETURN also, other LIMIT 10
}
RETURN account, used, thing, also, other
