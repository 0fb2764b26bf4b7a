"""From pairs to people: linking many networks, and grouping accounts into identities."""
