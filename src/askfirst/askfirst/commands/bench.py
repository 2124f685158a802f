"""askfirst bench: run a benchmark and keep its figures."""

import argparse
import importlib
import json

from askfirst.report import Report, output_folder, progress
from askfirst.training_libraries import require_training_libraries


def run(arguments: argparse.Namespace) -> Report:
    out = output_folder(arguments.out)
    if arguments.name == "learning":
        require_training_libraries()
    figures = importlib.import_module(f"askfirst.bench.{arguments.name}").run(arguments, out)
    (out / "figures.json").write_text(json.dumps(figures, indent=2) + "\n")
    progress(f"Details are in {out}")
    shown = {name: round(value, 3) if isinstance(value, float) else value for name, value in figures.items()}
    return Report([figures], "\n".join(f"{name:32} {value}" for name, value in shown.items()))
