"""The `linkctl` command."""
