"""What `utter study analyse --metric bleu` computes, with pandas, SciPy and krippendorff."""

import itertools
import json
import sys

import krippendorff
import numpy as np
import pandas as pd
from scipy import stats


def main(path: str) -> None:
    table = pd.read_csv(
        path,
        usecols=["mr", "team", "fluency", "bleu"],
        dtype={"mr": "category", "team": "category"},
    )
    by_text = table.groupby(["team", "mr"], observed=True)
    texts = by_text[["fluency", "bleu"]].mean()
    systems = table.groupby("team", observed=True).fluency.agg(["mean", "std", "count"])
    wide = texts.fluency.unstack("team")
    halves = stats.t.ppf(0.975, wide.count() - 1) * wide.sem()
    pairs = list(itertools.combinations(wide.columns, 2))
    # Rounded, so that equal differences tie.
    tests = [stats.wilcoxon((wide[a] - wide[b]).round(9)).pvalue * len(pairs) for a, b in pairs]

    alphas = []
    if len(table) > len(texts):
        # Counts are krippendorff's fastest input.
        values, codes = np.unique(table.fluency, return_inverse=True)
        cells = by_text.ngroup().to_numpy() * len(values) + codes
        counts = np.bincount(cells, minlength=len(texts) * len(values)).reshape(len(texts), -1)
        alphas = [
            krippendorff.alpha(value_counts=counts, value_domain=values, level_of_measurement=level)
            for level in ("ordinal", "interval")
        ]
    correlations = [
        correlate(points.bleu, points.fluency).statistic
        for points in (texts.round(9), texts.groupby("team", observed=True).mean())
        for correlate in (stats.pearsonr, stats.spearmanr, stats.kendalltau)
    ]
    figures = {
        "means": [*systems["mean"], *systems["std"], *halves],
        "pairs": [min(p, 1) for p in tests],
        "agreement": alphas,
        "metrics": correlations,
    }
    print(json.dumps({name: sorted(map(float, found)) for name, found in figures.items()}))


if __name__ == "__main__":
    main(sys.argv[1])
