"""Files and frames in, checked networks and seeds out."""
