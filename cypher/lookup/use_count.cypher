<network.find(account, $keys)>
RETURN sum(COUNT { (account)<network.uses>() }) AS count
