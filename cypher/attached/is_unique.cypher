MATCH (node:`<Label>`) WHERE NOT node:LinkctlThing|LinkctlIdentity
RETURN count(node.`<Key>`) = count(DISTINCT node.`<Key>`) AS is_unique
