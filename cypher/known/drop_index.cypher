DROP INDEX linkctl_origin IF EXISTS
