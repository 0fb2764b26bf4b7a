"""Every Cypher statement, one named file each."""
