// Finds the few known pairs without reading the many inferred ones.
CREATE INDEX linkctl_origin IF NOT EXISTS FOR ()-[link:SAME_AS]-() ON (link.origin)
