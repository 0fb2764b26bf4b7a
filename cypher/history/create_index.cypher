CREATE INDEX `<Index>` IF NOT EXISTS FOR (entry:LinkctlHistory) ON (entry.`<Key>`)
