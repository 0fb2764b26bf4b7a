RETURN EXISTS { (:LinkctlIdentity) } AS found
