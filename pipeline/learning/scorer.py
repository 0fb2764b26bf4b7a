"""The model that turns a pair's features into log odds, and how it learns from lists of candidates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logit

from linkctl.pipeline.settings import SETTINGS
from linkctl.pipeline.threads import blocks_of, in_parallel

# Decay makes the model timid, so its output then gets a slope and a shift (Platt scaling). These change nothing.
UNSCALED = np.array([1.0, 0.0])
LARGEST_LOG_ODDS = 25
CANDIDATES_IN_A_BLOCK = 16384
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]  # its value and its gradient, for some weights


@dataclass(frozen=True, eq=False)
class TrainingLists:
    """Lists of candidates, each for one account. The right answer is one candidate, or "none of them"."""

    features: np.ndarray  # feature by candidate
    offset: np.ndarray  # per candidate: the log chance that no other account takes it
    right: np.ndarray  # per candidate
    owner: np.ndarray  # per candidate: the number of its list
    weight: np.ndarray  # per list

    @classmethod
    def join(cls, parts: list[TrainingLists]) -> TrainingLists:
        firsts = np.cumsum([0] + [len(part.weight) for part in parts[:-1]])
        owner = np.concatenate([part.owner + first for part, first in zip(parts, firsts, strict=True)])
        fields = ("features", "offset", "right", "weight")
        return cls(owner=owner, **{name: np.concatenate([getattr(p, name) for p in parts], axis=-1) for name in fields})

    def chances(self, log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each candidate's probability within its list, and each list's odds against "none of them", plus 1."""
        odds = np.exp(np.minimum(log_odds + self.offset, 60))
        totals = 1 + np.bincount(self.owner, odds, len(self.weight))
        return odds / totals[self.owner], totals

    def cross_entropy(self, log_odds: np.ndarray) -> tuple[float, np.ndarray]:
        """The weighted cross-entropy, and its slope in each candidate's log odds."""
        chance, totals = self.chances(log_odds)
        weight = self.weight[self.owner]
        right = np.minimum(log_odds + self.offset, 60)[self.right]
        return self.weight @ np.log(totals) - weight[self.right] @ right, weight * (chance - self.right)


class Scorer:
    """A linear model plus a small hidden layer, decayed towards a hand-set linear `prior`.

    The first layer is additive, so a pair's own features can be reduced to a few numbers (`project`) and forgotten
    before its rivals are known.
    """

    def __init__(self, prior: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> None:
        self.prior, self.mean, self.scale = (array.astype(np.float32) for array in (prior, mean, scale))
        rng = np.random.default_rng(0)
        # Row 0 is the linear model, and the last column holds the biases.
        layer = rng.standard_normal((SETTINGS.hidden_units + 1, len(prior) + 1)) / np.sqrt(3 * len(prior))
        layer[0] = 0
        layer[0, -1] = SETTINGS.starting_log_odds
        self.weights = np.concatenate([layer.ravel(), np.zeros(SETTINGS.hidden_units)])
        self.platt = UNSCALED

    def project(self, features: np.ndarray, first: int = 0) -> np.ndarray:
        """What some consecutive features, from number `first` on, add to the first layer."""
        return self._layer()[:, first : first + len(features)] @ features

    def finish(self, projected: np.ndarray) -> np.ndarray:
        """Log odds, from the sum of the projections."""
        raw = _output(projected + self._layer()[:, -1:], self.weights[-SETTINGS.hidden_units :])[0]
        return np.minimum(self.platt[0] * raw + self.platt[1], LARGEST_LOG_ODDS)

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        return self.finish(self.project(features))

    def fit(self, lists: TrainingLists, linear_decay: float, hidden_decay: float) -> None:
        self.weights, self.platt = _minimise(self.loss(lists, linear_decay, hidden_decay), self.weights), UNSCALED
        self.platt = fit_platt(lists, self.log_odds(lists.features))

    def loss(self, lists: TrainingLists, linear_decay: float, hidden_decay: float) -> Loss:
        units = SETTINGS.hidden_units
        blocks = blocks_of(len(lists.owner), CANDIDATES_IN_A_BLOCK)
        standard = [self._standardised(lists.features[:, block]) for block in blocks]
        prior = self.prior @ lists.features
        decay = np.full((units + 1, len(self.prior) + 1), hidden_decay)
        decay[0], decay[:, -1] = linear_decay, 0.01
        decay = np.concatenate([decay.ravel(), np.full(units, hidden_decay)])

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            layer, outer = weights[:-units].reshape(units + 1, -1).astype(np.float32), weights[-units:]
            outputs = in_parallel(lambda inputs: _output(layer @ inputs, outer), standard)
            cross_entropy, slope = lists.cross_entropy(prior + np.concatenate([raw for raw, _, _ in outputs]))
            # Numbers too small for float32 are slow to multiply.
            slope = np.where(np.abs(slope) < 1e-12, 0, slope).astype(np.float32)

            def gradient_of(number: int) -> np.ndarray:
                (_, hidden, root), own = outputs[number], slope[blocks[number]]
                inner = np.concatenate([own[np.newaxis], hidden / root * own]) @ standard[number].T
                inner[1:] *= outer[:, None] / 2
                return np.concatenate([inner.ravel(), hidden @ own / 2])

            gradient = np.sum(in_parallel(gradient_of, range(len(blocks))), axis=0)
            return cross_entropy + decay @ weights**2, gradient + 2 * decay * weights

        return loss

    def _standardised(self, features: np.ndarray) -> np.ndarray:
        """With a last row of ones, for the biases."""
        standard = np.ones((len(features) + 1, features.shape[1]), np.float32)
        np.divide(features - self.mean[:, None], self.scale[:, None], out=standard[:-1])
        return standard

    def _layer(self) -> np.ndarray:
        """The first layer, with the standardising and the prior folded in."""
        layer = self.weights[: -SETTINGS.hidden_units].reshape(SETTINGS.hidden_units + 1, -1).astype(np.float32)
        layer[:, :-1] /= self.scale
        layer[:, -1] -= layer[:, :-1] @ self.mean
        layer[0, :-1] += self.prior
        return layer


def log_odds_of(chance: np.ndarray) -> np.ndarray:
    clipped = np.clip(chance, 1e-30, 1 - 1e-7, dtype=np.float64)
    return logit(clipped, out=clipped)


def fit_platt(lists: TrainingLists, raw: np.ndarray) -> np.ndarray:
    """The slope and shift that make `raw` log odds right about the lists."""

    def loss(platt: np.ndarray) -> tuple[float, np.ndarray]:
        cross_entropy, slope = lists.cross_entropy(platt[0] * raw + platt[1])
        pull = np.array([SETTINGS.platt_decay, 0]) * (platt - UNSCALED)
        return cross_entropy + pull @ (platt - UNSCALED), np.array([slope @ raw, slope.sum()]) + 2 * pull

    return _minimise(loss, UNSCALED)


def _output(inner: np.ndarray, outer: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hidden units use squareplus, (x + root) / 2: a smooth ramp that needs no exponential."""
    root = np.sqrt(inner[1:] ** 2 + 1)
    hidden = inner[1:] + root
    return inner[0] + (outer / 2).astype(np.float32) @ hidden, hidden, root


def _minimise(loss: Loss, start: np.ndarray) -> np.ndarray:
    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": SETTINGS.iterations, "maxcor": 20}).x
