// On the network's own label: a constraint on :Account would also bind other people's accounts.
CREATE CONSTRAINT `<Constraint>` IF NOT EXISTS
FOR (account:`<Network>`) REQUIRE (account.network, account.id) IS UNIQUE
