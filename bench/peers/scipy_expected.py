"""Prints shared/src/study/statistics/expected.json: what SciPy and krippendorff give."""

import json
import math
from typing import Any

import krippendorff
import numpy as np
from scipy import stats

random = np.random.default_rng(0)


def likert(size: int) -> list[float]:
    return [float(value) for value in random.integers(1, 6, size)]


def smooth(size: int, shift: float = 0.0) -> list[float]:
    return [round(float(value), 4) for value in random.normal(shift, 1, size)]


def paired(x: list[float], y: list[float]) -> dict[str, Any]:
    pearson, spearman = stats.pearsonr(x, y), stats.spearmanr(x, y)
    return {
        "x": x,
        "y": y,
        "interval": list(stats.ttest_1samp(x, 0).confidence_interval()),
        "wilcoxon": stats.wilcoxon(np.round(np.subtract(x, y), 9)).pvalue,
        "pearson": [pearson.statistic, pearson.pvalue, *pearson.confidence_interval()],
        "spearman": [spearman.statistic, spearman.pvalue],
        "kendall": stats.kendalltau(x, y).statistic,
    }


def independent(x: list[float], y: list[float]) -> dict[str, Any]:
    return {"x": x, "y": y, "mann_whitney": stats.mannwhitneyu(x, y).pvalue}


def wilson(successes: int, trials: int) -> list[float]:
    return [successes, trials, *stats.binomtest(successes, trials).proportion_ci(method="wilson")]


def large(n: int, errors: float) -> list[float]:
    r = errors / math.sqrt(n)
    return [
        n,
        stats.t.ppf(0.975, n),
        r,
        2 * stats.t.sf(r * math.sqrt((n - 2) / (1 - r * r)), n - 2),
    ]


def agreement(raters: int, units: int, top: int, missing: float) -> dict[str, Any]:
    truth = random.integers(1, top + 1, units)
    data = np.clip(truth + random.integers(-1, 2, (raters, units)), 1, top).astype(float)
    data[random.random(data.shape) < missing] = np.nan
    levels: list[Any] = ["nominal" if top == 2 else "interval", "ordinal"]
    return {
        "ratings": [[None if math.isnan(value) else int(value) for value in row] for row in data],
        "alpha": [krippendorff.alpha(data, level_of_measurement=level) for level in levels],
    }


def main() -> None:
    sizes = [4, 7, 13, 14, 30, 50, 51, 90]
    uneven = [(1, 5), (3, 4), (8, 8), (8, 40), (9, 9), (25, 40)]
    tables: dict[str, list[Any]] = {
        "paired": [paired(likert(n), likert(n)) for n in sizes]
        + [paired(smooth(n, 0.5), smooth(n)) for n in [3, *sizes]],
        "independent": [independent(likert(m), likert(n)) for m, n in uneven]
        + [independent(smooth(m, 0.7), smooth(n)) for m, n in uneven],
        "wilson": [wilson(*each) for each in [(0, 5), (5, 5), (3, 10), (83, 98), (1, 1)]],
        "large": [large(n, z) for n in (500, 2000, 2001, 10**5, 10**7) for z in (0.5, 1.8, 4)],
        "agreement": [
            agreement(*each)
            for each in [(2, 12, 5, 0), (3, 20, 5, 0.4), (7, 15, 7, 0.2), (4, 25, 2, 0.3)]
        ],
    }
    rows = {name: ",\n".join(map(json.dumps, table)) for name, table in tables.items()}
    print("{" + ",\n".join(f'"{name}": [\n{lines}\n]' for name, lines in rows.items()) + "}")


if __name__ == "__main__":
    main()
