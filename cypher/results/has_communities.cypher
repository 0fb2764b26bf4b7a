RETURN EXISTS { (:LinkctlNetwork {name: $name, communities: $digest}) } AS found
