// The account with exactly this id, then those whose id or profile holds the text.
CALL {
  MATCH (account:Account:`<Network>` {network: $network, id: $text})
  USING INDEX SEEK account:`<Network>`(network, id)
  RETURN account
  UNION
  MATCH (account:Account:`<Network>` {network: $network})
  WITH account, toLower($text) AS text
  WHERE any(key IN $keys + 'id' WHERE toLower(toStringOrNull(account[key])) CONTAINS text)
  RETURN account LIMIT $limit
}
RETURN account.id AS id, [key IN $keys | coalesce(toStringOrNull(account[key]), '')] AS profile
LIMIT $limit
