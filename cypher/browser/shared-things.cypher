// What do $id and $other share
// The 50 rarest things that both accounts used.
MATCH (account:<any.accounts>) WHERE $id IN [<any.id(account)>, <any.network(account)> + ':' + <any.id(account)>]
WITH collect(account) AS accounts
MATCH (other:<any.accounts>) WHERE $other IN [<any.id(other)>, <any.network(other)> + ':' + <any.id(other)>]
UNWIND [each IN accounts WHERE each <> other] AS account
MATCH (account)<any.uses(one)>(thing:<any.things>)
WITH account, one, thing, other ORDER BY COUNT { (thing)<any.used_by>() }
MATCH (other)<any.uses(two)>(thing)
RETURN account, one, thing, two, other LIMIT 50
