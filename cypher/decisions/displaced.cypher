// The links that were displaced from one account.
MATCH (account:Account:`<Network>` {network: $network, id: $id})-[candidate:CANDIDATE]-(other)
USING INDEX SEEK account:`<Network>`(network, id)
WHERE $other_label IN labels(other) AND candidate.displaced IS NOT NULL
RETURN other.id AS id, candidate.displaced AS properties
