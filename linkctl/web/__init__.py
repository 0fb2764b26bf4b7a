"""Pages: one frame, one style and one set of chart helpers."""
