"""Arguments of `up`, and of the commands that are clients of a running stack."""

import argparse
from pathlib import Path

from . import values
from .general import AddCommand

_CLIENTS = "askfirst.commands.clients"


def add_commands(commands: argparse._SubParsersAction, add: AddCommand) -> None:
    up = add(commands, "up", "askfirst.commands.up:run", "Run the stack and its console until interrupted.")
    up.add_argument("--robot", metavar="NAME", help="a profile in config/robots (default: panda_sim)")
    up.add_argument("--scene", type=Path, metavar="FILE", help="a scene file (default: the built-in scene)")
    up.add_argument("--gui", action="store_true", help="show Gazebo's window")
    up.add_argument("--out", type=Path, metavar="DIR", help="where to leave the logs (default: runs/TIME)")
    up.add_argument(
        "--help-only", action="store_true", help="run only the help service: no arm, camera or Gazebo"
    )
    up.add_argument("--host", metavar="ADDRESS", help="where the console listens (default: 127.0.0.1)")
    up.add_argument("--port", metavar="N", help="its port (default: 8642, or a free one)")
    up.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="a site that may use the API; may be repeated",
    )
    replay = add(
        commands, "replay", "askfirst.commands.replay:run", "Rerun a recorded episode's decisions offline."
    )
    replay.add_argument("episode", metavar="EPISODE", help="an MCAP file, an episode's id, or 'last'")
    replay.add_argument("--planner", metavar="DIR", help="another planner (default: the shipped one)")
    for command in (up, replay, commands.choices["demo"]):
        command.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="NODE.NAME=VALUE",
            help="a ROS parameter; may be repeated",
        )

    console = add(
        commands, "console", "askfirst.commands.connect:console", "Show the console's links and tokens."
    )
    console.add_argument("--renew", action="store_true", help="make new tokens")
    execute = add(
        commands,
        "exec",
        "askfirst.commands.connect:execute",
        "Run a program with ROS, on the running stack's network.",
    )
    execute.add_argument("program", metavar="PROGRAM", help="such as python")
    execute.add_argument("words", nargs=argparse.REMAINDER, metavar="ARG")
    episodes = add(commands, "episodes", "askfirst.commands.episodes:run", "List the recorded episodes.")
    episodes.add_argument(
        "--folder", default="", metavar="DIR", help="where they are (default: the data folder)"
    )

    do = add(commands, "do", f"{_CLIENTS}:do", "Have the running stack carry out an instruction.")
    do.add_argument("text", metavar="TEXT", help="the instruction")
    do.add_argument("--answer", action="append", default=[], metavar="TEXT", help="a reply; may be repeated")
    do.add_argument(
        "--timeout", type=values.positive, default=0.0, metavar="S", help="how long a question stays open"
    )
    do.add_argument("--replanning", choices=["none", "static", "every_action", "on_surprise"], default="")
    do.set_defaults(command="")
    for command in (do, commands.choices["demo"]):
        command.add_argument("--dry-run", action="store_true", help="show the plan and move nothing")
    for name, summary in (
        ("put-down", "Set the held object down on a free part of the table."),
        ("release", "Open the gripper where it is. Whatever it holds falls."),
        ("home", "Take the empty hand home."),
    ):
        add(commands, name, f"{_CLIENTS}:do", summary).set_defaults(
            command=name.replace("-", "_"), text="", answer=[], timeout=0.0, replanning="", dry_run=False
        )

    bench = commands.choices["bench"].add_argument_group("bench long")
    bench.add_argument(
        "--tasks",
        type=values.whole_number,
        default=40,
        metavar="N",
        help="how many to run in Gazebo (default: 40)",
    )
    bench.add_argument(
        "--llm-tasks",
        type=values.whole_number,
        metavar="N",
        help="how many to give an LLM (default: 12 with --full)",
    )

    add(commands, "questions", f"{_CLIENTS}:questions", "List the questions that wait for an answer.")
    answer = add(commands, "answer", f"{_CLIENTS}:answer", "Answer a question.")
    answer.add_argument("id", metavar="ID", help="from `questions`")
    answer.add_argument("text", metavar="TEXT", help="an option's number, a few words, or cancel")
    for name, switch, summary in (
        ("stop", ("stop", None), "Halt the arm, end the task, and allow no motion until `arm`."),
        ("arm", ("set_armed", True), "Allow motion."),
        ("pause", ("pause", True), "Halt the arm and keep the task."),
        ("resume", ("pause", False), "Go on after a pause or an intrusion."),
    ):
        add(commands, name, f"{_CLIENTS}:switch", summary).set_defaults(switch=switch)


def add_learning(models: argparse._SubParsersAction, add: AddCommand) -> None:
    steps = add(models, "steps", "askfirst.commands.learn_steps:run", "Train the step planner's tagger anew.")
    steps.add_argument("--seed", type=values.whole_number, default=0, metavar="N")
    steps.add_argument(
        "--sentences", type=values.whole_number, default=160_000, metavar="N", help="how many to train on"
    )
    steps.add_argument("--out", type=Path, metavar="DIR", help="where to write it (default: runs/TIME)")
