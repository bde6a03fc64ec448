"""A pytest plugin that keeps a project's own options valid, but has every run take the same tests in one process."""

from __future__ import annotations

import pytest

# Those of pytest itself, pytest-randomly and pytest-random-order, by their `dest`.
_TURNED_OFF = (
    "stepwise",
    "stepwise_skip",
    "stepwise_reset",
    "lf",
    "failedfirst",
    "newfirst",
    "usepdb",
    "trace",
    "randomly_reorganize",
    "random_order_enabled",
)


def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    for plugin, word in {"xdist": "-n0", "pytest_cov": "--no-cov"}.items():
        if early_config.pluginmanager.hasplugin(plugin):
            args.append(word)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> None:
    options = vars(config.option)
    options.update({name: False for name in _TURNED_OFF if name in options})
    if not isinstance(options.get("randomly_seed", 0), int):
        options["randomly_seed"] = 0
