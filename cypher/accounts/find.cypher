<network.find(account, $keys)>
RETURN collect([elementId(account), <network.id(account)>]) AS accounts
