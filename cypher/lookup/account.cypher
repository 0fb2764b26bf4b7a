<network.find(account, $keys)>
RETURN <network.id(account)> AS id, <network.name(account)> AS name,
       [value IN [key IN $columns | account[key]] | <network.text(value)>] AS profile
