"""Arguments of the commands that decide, calibrate and learn without moving anything."""

import argparse
from pathlib import Path

from . import values
from .general import AddCommand


def add_commands(commands: argparse._SubParsersAction, add: AddCommand) -> argparse._SubParsersAction:
    """Returns the subcommands of `learn`."""
    plan = add(
        commands, "plan", "askfirst.commands.plan:run", "Decide what an instruction means, without moving."
    )
    given = plan.add_mutually_exclusive_group(required=True)
    given.add_argument("text", nargs="?", metavar="TEXT", help="the instruction")
    given.add_argument(
        "--batch", type=Path, metavar="FILE", help="JSON Lines or CSV of instruction, objects, places"
    )
    _add_scene(plan, "the shipped one")

    calibrate = add(
        commands, "calibrate", "askfirst.commands.calibrate:run", "Find a conformal threshold for any scores."
    )
    calibrate.add_argument(
        "--scores", type=Path, required=True, metavar="FILE", help="JSON Lines of scores and correct"
    )
    calibrate.add_argument(
        "--coverage", type=values.share, required=True, metavar="P", help="how often the set must be right"
    )
    _add_confidence(calibrate, "intent")

    learn = commands.add_parser("learn", help="Fit a model to your examples.")
    models = learn.add_subparsers(required=True, metavar="MODEL")
    planner = add(
        models, "planner", "askfirst.commands.learn:run", "Fit a planner to your examples and calibrate it."
    )
    planner.add_argument("--knowledge", type=Path, metavar="FILE", help="examples to learn from")
    planner.add_argument("--calibration", type=Path, metavar="FILE", help="other examples, to calibrate on")
    planner.add_argument(
        "--rebuild", action="store_true", help="first train the local scorer's weights anew (slow)"
    )
    planner.add_argument(
        "--estimator", metavar="NAME", help="certificates (default), or another in docs/uncertainty.md"
    )
    _add_goal(planner)
    model = planner.add_argument_group(
        "a language model instead of the local scorer (its key goes in ASKFIRST_API_KEY)"
    )
    model.add_argument(
        "--endpoint", metavar="URL", help="an OpenAI-compatible address, such as http://127.0.0.1:8080/v1"
    )
    model.add_argument("--model", metavar="NAME")
    model.add_argument(
        "--method", metavar="NAME", help="fast (default), introplan, knowno, or another in docs/llm.md"
    )
    model.add_argument("--scoring", choices=["logprobs", "samples", "meanings"], help="default: logprobs")
    model.add_argument("--top-logprobs", type=int, metavar="K", help="default: 20")
    model.add_argument(
        "--timeout", type=float, dest="timeout_s", metavar="S", help="for one call (default: 30)"
    )
    model.add_argument("--reasoning-effort", metavar="LEVEL", help="passed on, for example none")
    model.add_argument(
        "--no-temperature",
        action="store_const",
        const=False,
        dest="send_temperature",
        help="for models that refuse one",
    )

    label = add(
        commands,
        "label",
        "askfirst.commands.label:run",
        "Collect examples without moving, then calibrate on them.",
    )
    label.add_argument(
        "--batch", type=Path, metavar="FILE", help="instructions to label (or give --objects and type them)"
    )
    _add_scene(label, "the one in --out, or else the shipped one")
    label.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="JSON Lines to add to (default: where the robot keeps answers)",
    )
    _add_goal(label)
    _add_learning_from_use(models, add)
    return models


def _add_learning_from_use(models: argparse._SubParsersAction, add: AddCommand) -> None:
    use, _, undo, export = commands = [
        add(models, name.rstrip("_"), f"askfirst.commands.learn_use:{name}", summary)
        for name, summary in (
            ("use", "Learn from the operator's answers and corrections in the recorded episodes."),
            ("list_", "Show what learn use has learned."),
            ("undo", "Forget a word or an object that learn use has learned."),
            ("export", "Write the operator's answers and corrections as examples."),
        )
    ]
    for command in commands:
        command.add_argument(
            "--folder", type=Path, metavar="DIR", help="where it is kept (default: the data folder)"
        )
    use.add_argument(
        "--episodes", default="", metavar="DIR", help="where they are (default: the data folder)"
    )
    use.add_argument(
        "--planner", type=Path, metavar="DIR", help="the planner to begin from (default: the shipped one)"
    )
    use.add_argument(
        "--audit",
        type=lambda text: 0.0 if text in ("0", "0%") else values.share(text),
        metavar="P",
        help="the share of instructions to confirm as spot checks (default: 0.05)",
    )
    undo.add_argument("word", metavar="WORD", help="from learn list")
    export.add_argument("file", type=Path, metavar="FILE", help="a new JSON Lines file")


def _add_scene(command: argparse.ArgumentParser, planner: str) -> None:
    command.add_argument("--objects", metavar="A,B", help="the names of the things in view")
    command.add_argument("--places", metavar="X,Y", default="", help="named places besides the objects")
    command.add_argument(
        "--planner",
        type=Path,
        metavar="DIR",
        help=f"what learn planner or label wrote (default: {planner})",
    )


def _add_goal(command: argparse.ArgumentParser) -> None:
    command.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write the planner")
    command.add_argument(
        "--coverage",
        type=values.share,
        default=0.85,
        metavar="P",
        help="how often the set must be right (default: 0.85)",
    )
    command.add_argument(
        "--risk",
        type=values.share,
        default=0.02,
        metavar="R",
        help="the share of tasks it may get wrong alone (default: 0.02)",
    )
    _add_confidence(command, "all")
    command.add_argument("--yes", action="store_true", help="spend the estimated tokens without asking")


def _add_confidence(command: argparse.ArgumentParser, cover: str) -> None:
    command.add_argument(
        "--delta", type=values.share, metavar="D", help="hold for these very examples, with confidence 1 - D"
    )
    command.add_argument(
        "--cover",
        choices=["all", "intent"],
        default=cover,
        help=f"every right option, or one of them (default: {cover})",
    )
