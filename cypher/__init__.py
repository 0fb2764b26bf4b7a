"""Every Cypher statement, one named file each.

Values travel as parameters. A label or type cannot, so a file writes `<Network>` where one is filled in.
"""

import re
from importlib.resources import files


def statement(name: str, **labels: str) -> str:
    """The text of `name`.cypher, such as "edges/create", with each `<Placeholder>` replaced by a quoted label."""
    text = files("linkctl.cypher").joinpath(f"{name}.cypher").read_text("utf-8")
    return re.sub(r"`<(\w+)>`", lambda found: _quoted(labels[found[1]]), text)


def _quoted(label: str) -> str:
    if not label.replace("_", "").isalnum():
        raise ValueError(f"not a label: {label!r}")
    return f"`{label}`"
