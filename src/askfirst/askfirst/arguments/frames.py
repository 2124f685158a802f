"""Arguments of the commands that read a saved frame."""

import argparse
from pathlib import Path

from . import values
from .general import AddCommand


def add_commands(commands: argparse._SubParsersAction, add: AddCommand) -> None:
    see = add(
        commands, "see", "askfirst.commands.see:run", "Find, name and mark the objects in a saved frame."
    )
    see.add_argument("color", type=Path, metavar="COLOR")
    see.add_argument(
        "depth", type=Path, metavar="DEPTH", help="16-bit PNG, TIFF, NPY or EXR, aligned to COLOR"
    )
    see.add_argument("--intrinsics", type=values.intrinsics, required=True, metavar="FX,FY,CX,CY")
    see.add_argument(
        "--depth-unit",
        type=values.positive,
        metavar="M",
        help="metres a unit (default: 0.001, or 1 for floats)",
    )
    see.add_argument("--instruction", metavar="TEXT", help="also find keypoints and targets for this")
    see.add_argument("--no-names", action="store_true", help="skip the models, which take seconds")
    see.add_argument("--sam", action="store_true", help="split hard clutter with Segment Anything (slow)")
    see.add_argument("--out", type=Path, required=True, metavar="DIR")


def add_phrases(models: argparse._SubParsersAction, add: AddCommand) -> None:
    phrases = add(
        models,
        "phrases",
        "askfirst.commands.learn_phrases:run",
        "Calibrate the search for objects by phrase.",
    )
    phrases.add_argument(
        "--meshes", type=Path, required=True, metavar="DIR", help="folders named for the OBJ mesh in each"
    )
    phrases.add_argument("--out", type=Path, metavar="DIR", help="where to write it (default: runs/TIME)")
