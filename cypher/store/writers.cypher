SHOW TRANSACTIONS YIELD transactionId, metaData
WHERE metaData.linkctl_writes_to = $database
RETURN collect(transactionId) AS ids
