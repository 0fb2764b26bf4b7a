MATCH (marker:LinkctlRemoved)
WHERE (marker.network = $network AND marker.id IN $id) OR marker.id IN $identities
SET marker = {}
