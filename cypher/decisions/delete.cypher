<a.find(a, $a)>
<b.find(b, $b)>
UNWIND [(a)-[each:`<Type>`]-(b) WHERE elementId(each) = $link | each] AS link
DELETE link
