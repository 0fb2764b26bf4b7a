"""Telling whether something has changed since it was stored."""

import hashlib
import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def digest(*parts: str | pd.DataFrame | dict[str, list[str]]) -> str:
    """A hash of text and tables that stays the same from one machine and library version to the next."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            hashed.update(ascii(part).encode())
            continue
        for title, column in part.items():
            hashed.update(ascii((title, len(column))).encode())
            if isinstance(column, list):
                hashed.update(ascii(column).encode())
            elif column.dtype.kind in "biuf":
                hashed.update(column.to_numpy("<f8", na_value=math.inf).tobytes())
            else:
                hashed.update(ascii(column.tolist()).encode())
    return hashed.hexdigest()[:24]
