"""The statistical tests by which dice are judged."""

from collections.abc import Sequence
from math import erfc, exp, lgamma, log, sqrt


def two_sided(excess: float, variance: float, step: float) -> float:
    """The chance of a sum this far from par, by the normal curve. `step` is the gap between possible sums."""
    return erfc(max(abs(excess) - step / 2, 0) / sqrt(2 * variance))


def evenness(counts: Sequence[int]) -> float:
    """Pearson's test: the chance that a fair die gives counts of its faces as uneven as these."""
    par = sum(counts) / len(counts)
    return chi_square_tail(sum((count - par) ** 2 for count in counts) / par, len(counts) - 1)


def chi_square_tail(statistic: float, degrees: int) -> float:
    """The upper tail of the chi-square distribution. For whole degrees of freedom it is a finite sum."""
    half, odd = statistic / 2, degrees % 2
    if half <= 0:
        return 1.0
    powers = (n + odd / 2 for n in range(degrees // 2))
    return min(1.0, odd * erfc(sqrt(half)) + sum(exp(power * log(half) - half - lgamma(power + 1)) for power in powers))


def holm(chances: Sequence[float]) -> list[float]:
    """Holm's adjustment: with fair dice, the least of the results is under x at most x of the time."""
    adjusted, floor = [1.0] * len(chances), 0.0
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        adjusted[index] = floor = max(floor, min(1.0, (len(chances) - rank) * chances[index]))
    return adjusted
