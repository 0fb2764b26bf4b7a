// The properties by which a label's nodes can be found. A text index does not find numbers.
SHOW INDEXES YIELD entityType, type, labelsOrTypes, properties, owningConstraint
WHERE entityType = 'NODE' AND type = 'RANGE' AND labelsOrTypes = [$label] AND size(properties) = 1
RETURN properties[0] AS key, owningConstraint IS NOT NULL AS is_unique
