MATCH (it:LinkctlIdentityChange)
WITH it ORDER BY it.at, it.old, it.new
RETURN collect([it.at, it.change, it.old, it.new]) AS changes
