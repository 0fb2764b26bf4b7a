// Is there any node that is neither the demo's nor linkctl's own bookkeeping?
RETURN EXISTS {
  MATCH (node)
  WHERE NOT (node:Account AND coalesce(node.network IN $networks, false))
    AND none(label IN labels(node) WHERE label STARTS WITH 'Linkctl')
} AS found
