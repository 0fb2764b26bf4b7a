"""The page on how far the links can be trusted."""
