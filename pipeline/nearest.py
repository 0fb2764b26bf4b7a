"""From one vector per account to candidates, a block of accounts at a time."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from linkctl.model.matching import Matches, Task
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.ranking import mutual_best, open_pairs, scored_pairs, top_candidates

BLOCK_SCORES = 2**22  # how many are held at once
SPARE = 16  # kept beyond `top`, since correcting for popularity reorders an account's best partners
DECIMALS = 4  # of a log score: accounts that nothing tells apart must tie, whatever the rounding errors


def nearest_pairs(
    task: Task, vectors: list[Tensor], top: int, as_shares: bool = True, progress: Progress = SILENT
) -> pd.DataFrame:
    """At least each free account's `top` best partners by inner product. A zero vector means no evidence, and has none.

    With `as_shares`, a pair's score is the geometric mean of its softmax shares among the partners of either
    account. That marks down an account which is close to everyone.
    """
    free = [_free_accounts(side, seeds) for side, seeds in zip(vectors, task.seeds.T, strict=True)]
    if not all(map(len, free)):
        return scored_pairs(*np.zeros((3, 0)))
    most_rejected = max(np.bincount(side, minlength=1).max() for side in task.rejected.T)
    a, b, product, totals = _scan(vectors[0], vectors[1][free[1]], free[0], top + SPARE + int(most_rejected), progress)
    score = product.double()
    if as_shares:
        score = (score - (totals[0][a] + totals[1][b]) / 2).clamp(max=0).round(decimals=DECIMALS).exp()
    pairs = scored_pairs(*(column.numpy(force=True) for column in (free[0][a], free[1][b], score)))
    return open_pairs(pairs.drop_duplicates(["a", "b"]), task)


def ranked_matches(pairs: pd.DataFrame, top: int, notes: list[str]) -> Matches:
    """The result of a method that only ranks: its links are the mutual best pairs, and have no probability."""
    links = mutual_best(pairs)[["a", "b"]].sort_values("a", ignore_index=True).assign(probability=np.nan, round=1)
    return Matches(top_candidates(pairs, top, links), links, notes=notes)


def _free_accounts(vectors: Tensor, seeds: np.ndarray) -> Tensor:
    return vectors.any(dim=1).index_fill(0, torch.tensor(seeds), False).nonzero()[:, 0]


def _scan(
    left: Tensor, right: Tensor, rows: Tensor, keep: int, progress: Progress
) -> tuple[Tensor, Tensor, Tensor, tuple[Tensor, Tensor]]:
    """The best `keep` products in each of `rows` and in each column, and each row's and column's log-sum-exp."""
    row_best, row_totals = [], []
    column_best, column_rows = torch.zeros(len(right), 0), torch.zeros(len(right), 0, dtype=torch.long)
    column_totals = torch.full((len(right),), -torch.inf)
    with progress.bar("Ranking", len(rows)) as advance:
        for block in torch.arange(len(rows)).split(max(BLOCK_SCORES // len(right), 4 * keep)):
            products = right @ left[rows[block]].T
            row_best.append(products.topk(min(keep, len(right)), dim=0, sorted=False))
            row_totals.append(products.logsumexp(0))
            column_totals = column_totals.logaddexp(products.logsumexp(1))
            rivals = torch.cat([column_best, products], dim=1)
            column_best, places = rivals.topk(min(keep, rivals.shape[1]), sorted=False)
            column_rows = torch.cat([column_rows, block.expand(len(right), -1)], dim=1).gather(1, places)
            advance(len(block))
    best, columns = (torch.cat(part, dim=1) for part in zip(*row_best, strict=True))
    a = [torch.arange(len(rows)).expand_as(columns), column_rows]
    b = [columns, torch.arange(len(right))[:, None].expand_as(column_rows)]
    return _joined(a), _joined(b), _joined([best, column_best]), (torch.cat(row_totals), column_totals)


def _joined(parts: list[Tensor]) -> Tensor:
    return torch.cat([part.flatten() for part in parts])
