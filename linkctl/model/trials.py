"""The defaults of an evaluation. Importing this is cheap, so the command can show them in its help."""

EVALUATED_METHODS = ("uiutdc", "ifn-uil")
REPORTED_METHODS = ("uiutdc", "ifn-uil", "uiutdc-paper")
SEED_SHARE = 0.8
REPEATS = 3
DEPTH = 100  # candidates per account: enough for H@100
