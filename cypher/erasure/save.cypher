MERGE (erased:LinkctlErased {network: $network})
SET erased.key = $key, erased.hashes = $hashes, erased.unfinished = $unfinished
