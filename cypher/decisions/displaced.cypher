// The links that were displaced from one account.
MATCH (:Account:`<Network>` {network: $network, id: $id})-[candidate:CANDIDATE]-(other)
WHERE $other_label IN labels(other) AND candidate.displaced IS NOT NULL
RETURN other.id AS id, candidate.displaced AS properties
