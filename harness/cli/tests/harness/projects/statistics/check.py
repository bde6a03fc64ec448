"""Computes report.toml's numbers from the trials, with pandas and SciPy alone: check.py DIR METRIC SECOND."""

import itertools
import sys

import numpy as np
import pandas as pd
from scipy import stats

folder, metric, second = sys.argv[1:]
trials = pd.read_parquet(f"{folder}/trials.parquet")
trials["unit"] = trials["case"].fillna("") + "/" + trials["repetition"].astype(str)
swept = trials.groupby("variant")["alpha"].transform("nunique") > 1
trials["rival"] = trials["variant"].where(~swept, trials["variant"] + trials["alpha"].map(" (alpha={:.0f})".format))
ok = trials[trials["status"] == "ok"].dropna(subset=metric)
wide = ok.pivot(index="unit", columns="rival", values=metric)[trials["rival"].unique()]


def same(ours, reference, what):
    np.testing.assert_allclose(np.array(ours, float), reference, rtol=1e-6, atol=1e-9, err_msg=str(what))


def wilcoxon(a, b):
    differences = (a - b)[a != b]
    if len(differences) < 2:
        return 1.0
    assert not 13 < len(differences) <= 50, "SciPy has no quick exact test with ties for so many"
    method = "asymptotic" if len(differences) > 50 else stats.PermutationMethod(n_resamples=np.inf)
    return stats.wilcoxon(differences, method=method).pvalue


def mann_whitney(a, b):
    is_exact = max(len(a), len(b)) < 50 and pd.concat([a, b]).is_unique
    return stats.mannwhitneyu(a, b, method="exact" if is_exact else "asymptotic")


def meet(a, b):
    (variant_a, _, alpha_a), (variant_b, _, alpha_b) = a.partition(" "), b.partition(" ")
    return variant_a != variant_b and (alpha_a == alpha_b or "" in (alpha_a, alpha_b))


blocks = wide.dropna()
ranks, rivals = blocks.rank(axis=1).mean(), len(wide.columns)
rank_error = np.sqrt(rivals * (rivals + 1) / 12 / max(len(blocks), 1))
friedman = stats.friedmanchisquare(*blocks.T.values).pvalue if len(blocks) else np.nan

table = pd.read_csv(f"{folder}/tables/tests.csv")
assert list(zip(table["A"], table["B"])) == [pair for pair in itertools.combinations(wide.columns, 2) if meet(*pair)]
for _, row in table.iterrows():
    both = wide[[row["A"], row["B"]]]
    is_paired = 2 * len(both.dropna()) >= both.count().max()
    a, b = (column.dropna() for _, column in (both.dropna() if is_paired else both).items())
    expected = ["Wilcoxon", str(len(a))] if is_paired else ["Mann-Whitney", f"{len(a)} and {len(b)}"]
    assert [row["Test"], str(row["n"])] == expected, row
    same(row["p"], wilcoxon(a, b) if is_paired else mann_whitney(a, b).pvalue, row)
    same(row["Â12"], mann_whitney(a, b).statistic / len(a) / len(b), row)
    sizes = [a.median(), b.median(), a.mean(), a.median() / b.median() - 1]
    same(row[["Median A", "Median B", "Mean A", "Change"]], sizes, row)
    same(row[["Wins", "Ties", "Losses"]], [sum(a < b), sum(a == b), sum(a > b)] if is_paired else np.nan, row)
    nemenyi = stats.studentized_range.sf(abs(ranks[row["A"]] - ranks[row["B"]]) / rank_error, rivals, np.inf)
    same(row[["Friedman p", "Nemenyi p"]], [friedman, nemenyi], row)
ascending = table.sort_values("p")
same(ascending["p (Holm)"], (ascending["p"] * range(len(table), 0, -1)).cummax().clip(upper=1), "Holm")

# A seed's value is its mean over the settings in which both rivals have one.
pooled = pd.read_csv(f"{folder}/tables/pooled.csv").iloc[0]
settings = [(a, b) for a in wide for b in wide if a.startswith("mine") and b.startswith(second) and meet(a, b)]
pairs = pd.concat([wide[list(setting)].set_axis(["a", "b"], axis=1) for setting in settings])
matched = pairs.dropna()
seeds = matched.groupby("unit").mean()
same(pooled["wilcoxon"], wilcoxon(seeds["a"], seeds["b"]), "pooled Wilcoxon")
means = pairs.groupby("unit").mean()
sides = pd.concat([seeds, means[means.isna().any(axis=1)]])
same(pooled["mann_whitney"], mann_whitney(sides["a"].dropna(), sides["b"].dropna()).pvalue, "pooled Mann-Whitney")
same(pooled[["wins", "relative"]], [sum(matched["a"] < matched["b"]), matched["a"].sum() / matched["b"].sum()], "sizes")

mine = wide.filter(like="mine").dropna(how="all").to_numpy()
for name, statistic in [("mean", np.nanmean), ("median", np.nanmedian)]:
    of_seeds = lambda drawn, axis, statistic=statistic: statistic(mine[drawn], axis=(-2, -1))  # noqa: E731
    low, high = stats.bootstrap([range(len(mine))], of_seeds, method="percentile", rng=1).confidence_interval
    same(pooled[name], statistic(mine), name)
    # Both resample at random, and a median moves in steps.
    tolerance = 0.08 * (high - low) if name == "mean" else max(1, 0.15 * (high - low))
    np.testing.assert_allclose(pooled[[f"{name} low", f"{name} high"]], [low, high], atol=tolerance, err_msg=name)

line = pd.read_csv(f"{folder}/figures/line.csv")
points = 0
for (variant, alpha), values in ok.groupby(["variant", "alpha"], dropna=False)[metric]:
    drawn = line[(line["series"] == variant) & ((line["x"] == alpha) | pd.isna(alpha))]
    assert len(drawn) == (3 if pd.isna(alpha) else 1), (variant, alpha)
    points += len(drawn)
    for _, point in drawn.iterrows():
        same(point[["y", "low", "high"]], [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()], point)
assert points == len(line)

if len(blocks):
    diagram = pd.read_csv(f"{folder}/figures/ranks.csv")
    assert list(diagram["x"]) == list(wide.columns)
    same(diagram["mean_rank"], ranks, "ranks")
    critical = stats.studentized_range.ppf(0.95, rivals, np.inf) * rank_error
    same(diagram[["blocks", "friedman_p", "critical_difference"]].iloc[0], [len(blocks), friedman, critical], "diagram")
print(len(table), "tests;", *table["Test"].unique(), "on", len(blocks), "blocks")
