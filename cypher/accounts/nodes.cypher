MATCH (account:`<Network>`)
USING SCAN account:`<Network>`
WHERE account:Account AND account.network = $network AND account.id IS :: STRING NOT NULL
RETURN collect(id(account)) AS nodes
