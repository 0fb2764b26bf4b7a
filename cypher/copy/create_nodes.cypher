UNWIND $properties AS properties
CREATE (node:$($labels))
SET node = properties
RETURN collect(id(node)) AS nodes
