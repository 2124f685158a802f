"""The command line's grammar. Standard library only, so --help and usage errors need no runtime."""

import argparse
import json
import sys
from collections.abc import Sequence
from typing import NoReturn

from . import distillation, frames, general, planner, robots, tasks, teaching


def report_error(code: str, message: str, *, as_json: bool) -> None:
    print(f"askfirst: {message}", file=sys.stderr)
    if as_json:
        print(json.dumps({"error": code, "message": message}))


def parse(words: Sequence[str]) -> argparse.Namespace:
    """The arguments, with `handler` naming the function to run as "module:function"."""

    class Parser(argparse.ArgumentParser):
        def error(self, message: str) -> NoReturn:
            report_error("bad_input", f"{message} (see {self.prog} --help).", as_json="--json" in words)
            sys.exit(2)

    def add_command(group: argparse._SubParsersAction, name: str, handler: str, summary: str) -> Parser:
        command = group.add_parser(name, help=summary, description=summary)
        command.add_argument("--json", action="store_true", help="print only JSON on stdout")
        command.set_defaults(handler=handler, needs_tools=False, needs_training=False)
        return command

    parser = Parser(prog="askfirst", description="Tell a robot arm what to do in plain language.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for group in (general, robots, tasks, frames, teaching):
        group.add_commands(commands, add_command)
    models = planner.add_commands(commands, add_command)
    general.add_namer(models, add_command)
    frames.add_phrases(models, add_command)
    tasks.add_learning(models, add_command)
    distillation.add_commands(models, add_command)
    return parser.parse_args(words)
