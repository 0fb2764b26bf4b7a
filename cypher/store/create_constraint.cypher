CREATE CONSTRAINT linkctl_store IF NOT EXISTS FOR (store:LinkctlStore) REQUIRE store.id IS UNIQUE
