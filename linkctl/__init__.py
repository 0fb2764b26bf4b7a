"""Find the accounts that belong to the same person across networks."""
