"""Plots of the planner's measures."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from askfirst_learning.planner.studies import Rates
from introplan_planner.metrics import NAMES


def plot_curves(curves: Mapping[str, Mapping[float, Rates]], across: str, path: Path) -> None:
    """The paper's eight measures, one line a scorer, shaded with 95% intervals."""
    figure = Figure(figsize=(14, 6.5), layout="constrained")
    for axes, (key, title) in zip(figure.subplots(2, 4, sharex=True).flat, NAMES.items(), strict=False):
        for label, curve in curves.items():
            rates = [each[key] for each in curve.values()]
            axes.plot(
                list(curve),
                [rate.share if rate.total else np.nan for rate in rates],
                marker="o",
                markersize=3,
                label=label,
            )
            axes.fill_between(
                list(curve),
                *np.transpose([rate.interval if rate.total else (np.nan,) * 2 for rate in rates]),
                alpha=0.1,
            )
        axes.set(title=f"{key.upper()}: {title.removesuffix(' rate')}", ylim=(-0.03, 1.03))
        axes.grid(alpha=0.3)
    figure.supxlabel(across)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    figure.savefig(path, dpi=90)
