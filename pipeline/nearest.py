"""From one vector per account to candidates, a block of accounts at a time."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from linkctl.model.matching import Task
from linkctl.model.progress import SILENT, Progress
from linkctl.pipeline.decision.assignment import open_pairs, pair_keys, scored_pairs
from linkctl.pipeline.methods.device import side_by_side
from linkctl.pipeline.threads import blocks_of

BLOCK_SCORES = 2**21  # how many a core holds at once
BLOCKS_IN_A_WAVE = 8
BLOCK_PAIRS = 1024
SPARE = 16  # kept beyond `top`, since correcting for popularity reorders an account's best partners
DECIMALS = 4  # of a log score: accounts that nothing tells apart must tie, whatever the rounding errors

# For some pairs: the account of a, that of b, their product, and the sum of the two accounts' log-sum-exps.
Products = tuple[Tensor, Tensor, Tensor, Tensor]


def nearest_pairs(
    task: Task,
    vectors: list[Tensor],
    top: int,
    as_shares: bool = True,
    progress: Progress = SILENT,
    among: np.ndarray | None = None,
) -> pd.DataFrame:
    """At least each free account's `top` best partners by inner product. A zero vector means no evidence, and has none.

    With `as_shares`, a pair's score is the geometric mean of its softmax shares among the partners of either
    account. That marks down an account which is close to everyone. `among` lists the only pairs to consider.
    """
    free = [_is_free(side, seeds) for side, seeds in zip(vectors, task.seeds.T, strict=True)]
    if not all(side.any() for side in free):
        return scored_pairs(*np.zeros((3, 0)))
    if among is None:
        most_rejected = max(np.bincount(side, minlength=1).max() for side in task.rejected.T)
        a, b, product, total = _scan(vectors, free, top + SPARE + int(most_rejected), progress)
    else:
        a, b, product, total = _listed(vectors, free, torch.tensor(among))
    score = product.double()
    if as_shares:
        score = (score - total / 2).clamp(max=0).round(decimals=DECIMALS).exp()
    return open_pairs(scored_pairs(*(column.numpy(force=True) for column in (a, b, score))), task)


def _is_free(vectors: Tensor, seeds: np.ndarray) -> Tensor:
    return vectors.any(dim=1).index_fill(0, torch.tensor(seeds), False)


def _listed(vectors: list[Tensor], free: list[Tensor], pairs: Tensor) -> Products:
    a, b = pairs[free[0][pairs[:, 0]] & free[1][pairs[:, 1]]].T.contiguous()

    def products(block: slice) -> Tensor:
        return vectors[0].index_select(0, a[block]).mul_(vectors[1].index_select(0, b[block])).sum(1)

    product = torch.cat(side_by_side(products, blocks_of(len(a), BLOCK_PAIRS)))
    odds = product.double().exp()
    return a, b, product, _totals(a, odds).log() + _totals(b, odds).log()


def _totals(accounts: Tensor, values: Tensor) -> Tensor:
    return torch.bincount(accounts, values)[accounts]


def _scan(vectors: list[Tensor], free: list[Tensor], keep: int, progress: Progress) -> Products:
    """The best `keep` products of each free account with all the others."""
    rows, columns = (side.nonzero()[:, 0] for side in free)
    left, right = vectors[0], vectors[1][columns]
    row_best: list[tuple[Tensor, Tensor]] = []
    row_totals: list[Tensor] = []
    column_best, column_rows = torch.zeros(len(right), 0), torch.zeros(len(right), 0, dtype=torch.long)
    column_totals = torch.full((len(right),), -torch.inf)

    def scan(block: Tensor) -> tuple[tuple[Tensor, Tensor], Tensor, Tensor, Tensor, Tensor]:
        products = right @ left[rows[block]].T
        of_rows = products.topk(min(keep, len(right)), dim=0, sorted=False)
        of_columns, places = products.topk(min(keep, len(block)), sorted=False)
        return of_rows, products.logsumexp(0), of_columns, block[places], products.logsumexp(1)

    blocks = torch.arange(len(rows)).split(max(BLOCK_SCORES // len(right), 4 * keep))
    with progress.bar("Ranking", len(blocks)) as advance:
        for wave in blocks_of(len(blocks), BLOCKS_IN_A_WAVE):
            of_rows, totals, of_columns, their_rows, their_totals = zip(*side_by_side(scan, blocks[wave]), strict=True)
            row_best += of_rows
            row_totals += totals
            column_totals = torch.stack([column_totals, *their_totals]).logsumexp(0)
            rivals = torch.cat([column_best, *of_columns], dim=1)
            column_best, places = rivals.topk(min(keep, rivals.shape[1]), sorted=False)
            column_rows = torch.cat([column_rows, *their_rows], dim=1).gather(1, places)
            advance(len(totals))
    best, row_columns = (torch.cat(part, dim=1) for part in zip(*row_best, strict=True))
    a = _joined([torch.arange(len(rows)).expand_as(row_columns), column_rows])
    b = _joined([row_columns, torch.arange(len(right))[:, None].expand_as(column_rows)])
    once = torch.tensor(~pd.Series(pair_keys(a.numpy(force=True), b.numpy(force=True))).duplicated().to_numpy())
    a, b, product = a[once], b[once], _joined([best, column_best])[once]
    return rows[a], columns[b], product, torch.cat(row_totals)[a] + column_totals[b]


def _joined(parts: list[Tensor]) -> Tensor:
    return torch.cat([part.flatten() for part in parts])
