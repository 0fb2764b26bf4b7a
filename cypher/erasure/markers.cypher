MATCH (marker:LinkctlRemoved {network: $network}) WHERE marker.id IN $id
RETURN collect(marker.id) AS ids
