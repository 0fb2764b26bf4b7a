MATCH (change:LinkctlIdentityChange)
WHERE change.old IN $identities OR change.new IN $identities
DETACH DELETE change
