"""The local page on which a person decides pairs, one at a time."""
