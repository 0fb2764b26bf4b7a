// The things that two accounts share, rarest first. One thing may be two nodes, if only one network is attached.
// Our own things count their users from their degree, so that a popular one is never walked through.
<network.find(account, $keys)>
<other.find(other, $other_keys)>
CALL (account, other) {
  MATCH (account)<network.uses(use)>(thing)
  RETURN true AS is_first, thing, <network.thing(use, thing)> AS named,
         {count: <network.count(use)>, times: <network.details(use, thing)>[0]} AS use LIMIT $examined
  UNION ALL
  MATCH (other)<other.uses(use)>(thing)
  RETURN false AS is_first, thing, <other.thing(use, thing)> AS named,
         {count: <other.count(use)>, times: <other.details(use, thing)>[0]} AS use LIMIT $examined
}
WITH named, collect(DISTINCT thing) AS nodes,
     collect(CASE WHEN is_first THEN use END) AS first, collect(CASE WHEN NOT is_first THEN use END) AS second
WHERE named IS NOT NULL AND first <> [] AND second <> []
UNWIND nodes AS thing
WITH named, first, second, CASE WHEN thing:LinkctlThing THEN COUNT { (thing)<-[:USED]-() }
  ELSE COUNT { MATCH (thing)-[:<any.thing_types>]-(user) WITH DISTINCT user LIMIT $examined RETURN user } END AS users
WITH named, first, second, sum(users) - 2 AS others ORDER BY others, named
RETURN count(*) AS count, collect({kind: named[0], value: named[1], others: others, uses: [first, second]})[..$limit] AS rarest
