CREATE (:LinkctlPending {cause: $cause})
