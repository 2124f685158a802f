"""Arguments of the `learn` commands that make training data and train on it."""

import argparse
from pathlib import Path

from . import values
from .general import AddCommand

POLICY_STEPS = 1200
EXPANSION, TARGETED = 900, 400
_PLANS, _POLICY = "askfirst.commands.learn_plans", "askfirst.commands.learn_policy"


def add_commands(models: argparse._SubParsersAction, add: AddCommand) -> None:
    collect = add(models, "collect", f"{_PLANS}:collect_shard", "Record and judge new tasks in Gazebo.")
    collect.add_argument("family", choices=["tasks", "place"], help="tasks of several steps, or one placing")
    collect.add_argument("--episodes", type=Path, required=True, metavar="DIR", help="the folder to fill")
    collect.add_argument(
        "--shard", type=values.whole_number, default=0, metavar="N", help="its seed (default: 0)"
    )
    collect.add_argument("--count", type=values.count, default=40, metavar="N", help="how many (default: 40)")
    collect.add_argument(
        "--frame-rate",
        type=int,
        choices=range(2, 31),
        default=2,
        metavar="HZ",
        help="the camera's (default: 2)",
    )

    plans = add(models, "plans", f"{_PLANS}:plans", "Write chats for fine-tuning a step planner.")
    plans.add_argument(
        "--expansion",
        type=values.count,
        default=EXPANSION,
        metavar="N",
        help=f"new tasks (default: {EXPANSION})",
    )
    plans.add_argument(
        "--targeted",
        type=values.count,
        default=TARGETED,
        metavar="N",
        help=f"those that tune aims at failures (default: {TARGETED})",
    )
    for command in (collect, plans):
        command.add_argument("--seeds", type=Path, metavar="FILE", help="your own instructions, one a line")

    tune = add(models, "tune", f"{_PLANS}:tune", "Fine-tune a small model on those chats, stage by stage.")
    tune.add_argument("data", type=Path, metavar="DIR", help="what learn plans wrote")
    tune.add_argument("--model", metavar="NAME", help="a SmolLM2 Instruct model (default: the 135M one)")
    tune.set_defaults(needs_tools=True, needs_training=True)
    serve = add(models, "serve", f"{_PLANS}:serve", "Serve a tuned step planner until interrupted.")
    serve.add_argument("model", type=Path, metavar="DIR", help="a model from learn tune")
    serve.set_defaults(needs_tools=True)

    dataset = add(models, "dataset", f"{_POLICY}:dataset", "Export successful episodes for LeRobot.")
    dataset.add_argument(
        "--fps", type=int, choices=range(1, 61), default=5, metavar="N", help="rows a second (default: 5)"
    )
    dataset.set_defaults(needs_training=True)
    policy = add(models, "policy", f"{_POLICY}:policy", "Clone a visuomotor policy from successful episodes.")
    policy.add_argument(
        "--steps",
        type=values.count,
        default=POLICY_STEPS,
        metavar="N",
        help=f"of training (default: {POLICY_STEPS})",
    )
    for command in (plans, dataset, policy):
        command.add_argument("--episodes", default="", metavar="DIR", help="default: the recorder's folder")
        command.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write it")
    for command in (plans, policy):
        command.add_argument("--seed", type=values.whole_number, default=0, metavar="N")
