"""Shows a finding of the scorecard: its verdict, and its evidence against the bound."""

import os
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import polars as pl

OUT = Path(os.environ.get("REPRISE_OUT", "../out"))
COLOURS = {"for": "#0072b2", "against": "#d55e00", "unclear": "#e69f00", "unmeasured": "grey"}


def trials(experiment: str) -> pl.DataFrame:
    """The trials that ended well."""
    return pl.read_parquet(OUT / experiment / "trials.parquet").filter(status="ok")


def observations(experiment: str, table: str) -> pl.DataFrame:
    """A table of observations, each with its trial's columns."""
    return pl.read_parquet(OUT / experiment / f"observations/{table}.parquet").join(trials(experiment), on="trial")


def show(experiment: str, name: str) -> None:
    """Prints the verdict, and draws each value with its interval beside the bound and the paper's value."""
    finding = pl.read_csv(OUT / experiment / "findings.csv").filter(name=name).row(0, named=True)
    print(f"{finding['finding']}\n{finding['verdict'].replace('-', ' ').upper()}: {finding['why']}")
    evidence = pl.read_csv(OUT / experiment / "evidence.csv", infer_schema_length=None)
    rows = evidence.filter(name=name).drop_nulls("measured").rows(named=True)
    if not rows:
        return
    _, axes = plt.subplots(figsize=(6, 0.8 + 0.5 * len(rows)))
    for y, row in enumerate(rows):
        colour = COLOURS[row["bearing"]]
        axes.plot(row["measured"], y, "o", color=colour, label=f"ours: {row['bearing']}")
        if row["low"] is not None:
            axes.hlines(y, row["low"], row["high"], color=colour)
        axes.vlines(row["bound"], y - 0.4, y + 0.4, color="black", linestyle="dashed", label="bound")
        if row["published"] is not None:
            axes.plot(row["published"], y, "x", color="black", label="published")
    labels = [textwrap.fill(f"{row['evidence']}; must be {row['side']} the bound", 55) for row in rows]
    axes.set_yticks(range(len(rows)), labels, fontsize=8)
    axes.invert_yaxis()
    legend = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    axes.legend(list(legend.values()), list(legend), loc="upper left", bbox_to_anchor=(1, 1), fontsize=8)
