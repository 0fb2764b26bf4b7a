"""Profile columns as evidence for the learned similarity."""
