MATCH (erased:LinkctlErased)
RETURN erased.network AS network, erased.key AS key, erased.hashes AS hashes, coalesce(erased.unfinished, []) AS unfinished
