"""A results folder as data frames."""

from __future__ import annotations

import importlib
import os
from typing import Any, Literal


def load(
    folder: str | os.PathLike[str],
    observations: str | None = None,
    *,
    library: Literal["polars", "pandas"] = "polars",
) -> Any:
    """The trials, failed ones included, as a data frame of `library`.

    With `observations`, it is that table, and each row also has its trial's columns. Where both have
    a name, the trial's is `trial.NAME`, as in a config.
    """
    if library not in ("polars", "pandas"):
        raise ValueError(f'`library` is "polars" or "pandas", not {library!r}')
    path = os.path.join(folder, "trials.parquet")
    if not os.path.isfile(path):
        raise FileNotFoundError(f"there is no {path}; `reprise report` writes it")
    frames = importlib.import_module(library)

    def read(path: str) -> Any:
        # Given a path, both libraries would read patterns and addresses into it.
        with open(path, "rb") as file:
            return frames.read_parquet(file)

    trials = read(path)
    if observations is None:
        return trials
    tables = os.path.join(folder, "observations")
    names = sorted(name.removesuffix(".parquet") for name in os.listdir(tables))
    if observations not in names:
        raise ValueError(f"there are no observations {observations!r}; the folder has {names}")
    rows = read(os.path.join(tables, f"{observations}.parquet"))
    clashes = {name: f"trial.{name}" for name in trials.columns if name != "trial" and name in rows.columns}
    if library == "polars":
        return rows.join(trials.rename(clashes), on="trial", how="left", maintain_order="left")
    return rows.merge(trials.rename(columns=clashes), on="trial", how="left")
