"""Arguments of the commands that run or check the whole stack."""

import argparse
from collections.abc import Callable
from pathlib import Path

from . import values

AddCommand = Callable[[argparse._SubParsersAction, str, str, str], argparse.ArgumentParser]


def add_commands(commands: argparse._SubParsersAction, add: AddCommand) -> None:
    demo = add(commands, "demo", "askfirst.commands.demo:run", "Run one instruction in Gazebo.")
    demo.add_argument("text", nargs="?", metavar="TEXT", help="the instruction (default: an ambiguous one)")
    demo.add_argument("--scene", type=Path, metavar="FILE", help="a scene file (default: the built-in scene)")
    demo.add_argument("--seed", type=values.whole_number, metavar="N", help="rearrange the built-in scene")
    demo.add_argument(
        "--answer", action="append", default=[], metavar="TEXT", help="the operator's reply; may be repeated"
    )
    demo.add_argument(
        "--out", type=Path, metavar="DIR", help="where to leave the results (default: runs/TIME)"
    )
    demo.add_argument("--gui", action="store_true", help="show Gazebo's window")

    bench = add(commands, "bench", "askfirst.commands.bench:run", "Run a benchmark and print its figures.")
    bench.set_defaults(needs_tools=True)
    names = "basic console faults learning long motion perception planner skills speed uncertainty"
    bench.add_argument("name", choices=names.split())
    bench.add_argument("--seed", type=values.whole_number, default=0, metavar="N")
    bench.add_argument("--data", type=Path, metavar="DIR", help="the folder of public data sets")
    bench.add_argument("--full", action="store_true", help="add the slow baselines")
    bench.add_argument("--out", type=Path, metavar="DIR", help="where to leave details (default: runs/TIME)")

    test = add(
        commands, "test", "askfirst.commands.checks:run", "Run ruff, mypy, the import rules and pytest."
    )
    test.set_defaults(needs_tools=True)
    test.add_argument("pytest", nargs="*", metavar="ARG", help="run only pytest, with these (put -- first)")


def add_namer(models: argparse._SubParsersAction, add: AddCommand) -> None:
    namer = add(
        models, "namer", "askfirst.commands.learn_namer:run", "Rebuild the gallery that names objects."
    )
    namer.add_argument("--seed", type=values.whole_number, default=0, metavar="N")
    namer.add_argument("--out", type=Path, metavar="DIR", help="where to write it (default: runs/TIME)")
