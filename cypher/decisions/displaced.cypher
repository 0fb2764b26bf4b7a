// The links that were displaced from one account.
MATCH (:Account:`<Network>` {network: $network, id: $id})-[candidate:CANDIDATE]-(other:`<Other>`)
WHERE candidate.displaced IS NOT NULL
RETURN other.id AS id, candidate.displaced AS properties
