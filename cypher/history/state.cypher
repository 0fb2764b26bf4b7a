RETURN EXISTS { (:LinkctlHistory) } AS started,
       COLLECT { MATCH (pending:LinkctlPending) RETURN pending.cause } AS pending
