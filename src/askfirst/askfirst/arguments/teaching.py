"""Arguments of teach."""

import argparse
from pathlib import Path

from . import values
from .general import AddCommand


def add_commands(commands: argparse._SubParsersAction, add: AddCommand) -> None:
    teach = add(commands, "teach", "askfirst.commands.teach:run", "Teach an object's name, and points on it.")
    teach.add_argument("name", nargs="?", metavar="NAME", help="leave out to list what has been taught")
    teach.add_argument(
        "--frame", nargs=2, type=Path, metavar=("COLOR", "DEPTH"), help="default: the running stack's camera"
    )
    teach.add_argument(
        "--intrinsics", type=values.intrinsics, metavar="FX,FY,CX,CY", help="needed with --frame"
    )
    teach.add_argument("--depth-unit", type=values.positive, metavar="M", help="as for see")
    teach.add_argument(
        "--click", type=values.pixel, metavar="U,V", help="on the object, if several are in view"
    )
    teach.add_argument("--grasp", type=values.pixel, metavar="U,V", help="hold it here")
    teach.add_argument(
        "--function", type=values.pixel, metavar="U,V", help="this end works, or this spot is pressed"
    )
    teach.add_argument("--forget", action="store_true", help="delete the lessons of this name")
    teach.add_argument("--lessons", type=Path, metavar="DIR", help="default: ~/.local/share/askfirst/lessons")
