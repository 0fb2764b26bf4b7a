// Changes what the decision on a pair has set aside.
<a.find(a, $a)>
<b.find(b, $b)>
UNWIND [(a)-[each:SAME_AS|NOT_SAME_AS]-(b) WHERE each:NOT_SAME_AS OR each.origin = 'review' | each] AS decision
WITH decision WHERE <any.wrote(decision)>
SET decision.set_aside = $set_aside
