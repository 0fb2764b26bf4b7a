"""format-1/ was written by linkctl 0.1.0, and is never made again: every later version must open it whole.

It has three networks with profiles, weights and types, both methods' results, decisions, identities, an erasure and
somebody else's data. The other files are what 0.1.0 gave for it.
"""

import json
from pathlib import Path

import pandas as pd

import linkctl

STORED = Path(__file__).with_name("format-1")
ANSWERS = json.loads((STORED / "answers.json").read_text())


def holds(now, then):
    """A later version may say more, but not less or otherwise."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then, strict=True))
    return now == then


def test_a_store_of_format_1_opens_whole_and_can_be_worked_on(run_cli):
    assert linkctl.restore_database(STORED / "store.dump").networks == ["twitter", "foursquare", "youtube"]
    assert linkctl.query("MATCH (store:LinkctlStore) RETURN store.format").iat[0, 0] == 2
    for line, then in ANSWERS["tables"].items():
        assert run_cli(*line.split()).stdout == then, line
    for line, then in ANSWERS["json"].items():
        assert holds(run_cli(*line.split(), "--json").json(), then), line

    linkctl.reject("twitter:t5", "foursquare:f5", undo=True)
    assert linkctl.explain("twitter:t5", "foursquare:f5").status != "rejected"
    again = linkctl.ingest({"twitter": pd.DataFrame({"source": ["t7", "t8"], "target": ["t0", "newcomer"]})})
    assert again.networks[0].changes.accounts_added == 1  # t7 was erased
    before = linkctl.export("identities").set_index("twitter")["identity"]
    linked = linkctl.link(options=linkctl.UiutdcOptions(rounds=2))
    assert linked.identities.set_index("twitter")["identity"]["t0"] == before["t0"]
    assert linkctl.query("MATCH (:Invoice)-[:BILLS]->(account) RETURN account.id").iat[0, 0] == "ada"
