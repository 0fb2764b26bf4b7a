UNWIND range(0, size($old) - 1) AS i
CREATE (:LinkctlIdentityChange {at: $at, change: $change[i], old: $old[i], new: $new[i]})
