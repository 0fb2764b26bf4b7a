"""Which accounts' stored candidates may differ from a new result, known without reading them.

A large result leaves a checksum for each bucket of a few accounts. It covers their links too, because a decision that
displaces a link makes a note on that link's candidate.
"""

from base64 import b64decode, b64encode
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.util import hash_array, hash_pandas_object

ACCOUNTS_PER_BUCKET = 2


@dataclass(frozen=True)
class Written:
    """What a run's record keeps of its candidates."""

    checksums: str
    other_candidates: int  # how many lead from its first network, but are not this run's


class Buckets:
    def __init__(self, a: pd.Index, b: pd.Index) -> None:
        self.ids = [hash_array(ids.to_numpy(object), categorize=False) for ids in (a, b)]
        self.count = 1 << (len(a) // ACCOUNTS_PER_BUCKET).bit_length()  # so that new accounts seldom change it
        self.of_account = (self.ids[0] % np.uint64(self.count)).astype(np.int64)

    def sums(self, pairs: pd.DataFrame) -> np.ndarray:
        """Of all the columns, with `a` and `b` as positions. Those of two tables can be added."""
        a, b = (pairs[end].to_numpy(np.int64) for end in "ab")
        titles = hash_array(np.array([repr(list(pairs))], object))[0]
        rows = hash_pandas_object(pairs.assign(a=self.ids[0][a], b=self.ids[1][b] ^ titles), index=False).to_numpy()
        sums = np.zeros(self.count, np.uint32)
        np.add.at(sums, self.of_account[a], (rows >> np.uint64(32)).astype(np.uint32))
        return sums

    def differing(self, sums: np.ndarray, written: Written) -> np.ndarray:
        """For each account of the first network."""
        kept = np.frombuffer(b64decode(written.checksums), "<u4")
        return (kept != sums)[self.of_account] if len(kept) == self.count else np.ones(len(self.of_account), bool)


def packed(sums: np.ndarray) -> str:
    return b64encode(sums.astype("<u4").tobytes()).decode()
