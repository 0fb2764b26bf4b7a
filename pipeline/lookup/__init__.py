"""Who is this? Answers for records that are not loaded, from indexes that are built once. docs/find.md explains it."""
