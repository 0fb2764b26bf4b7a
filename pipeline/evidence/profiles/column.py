"""One thing that the networks' profiles say, such as a name, read from each network's own columns."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from linkctl.model.labels import Kind as Kind
from linkctl.pipeline.evidence.profiles.fields import Field


@dataclass(frozen=True, eq=False)
class Column:
    """Every array has a row for each account, numbered through the networks in their order."""

    title: str  # for the user, and unique among a task's columns
    kind: Kind
    sources: dict[str, tuple[str, ...]]  # by network: the titles that it was read from
    # Cleaned, lower-case ASCII text, with "" for a blank. A date is YYYYMMDD, and a person is "given middle family".
    text: pd.Series
    numbers: np.ndarray | None = None  # a number, a year, a date in days, or a row for each vector; NaN is blank
    # Cleaned like `text`. A person has "given", "middle" and "family". An address may have "street" and "postcode".
    parts: dict[str, pd.Series] = field(default_factory=dict)
    original: pd.Series | None = None  # `text` in its own alphabet, where that differs for some account
    examples: tuple[Field, ...] = ()  # what it was read from, cut to a sample: they show how to read further cells

    def codes(self) -> np.ndarray:
        """Equal values have equal codes, and a blank has -1."""
        return pd.factorize(self.text.mask(self.text == ""), sort=True)[0]
