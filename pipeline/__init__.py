"""Matchers: functions from arrays to sparse candidates, which know nothing of the database."""
