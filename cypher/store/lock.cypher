// Never committed. While its transaction is open, the uniqueness constraint makes every other caller wait.
CREATE (:LinkctlStore {id: 'lock'})
