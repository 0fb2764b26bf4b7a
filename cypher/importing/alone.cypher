SHOW TRANSACTIONS YIELD database
WHERE database <> 'system'
RETURN count(*) = 1 AS passed
