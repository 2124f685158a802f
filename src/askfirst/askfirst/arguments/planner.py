"""Arguments of the commands that decide, calibrate and learn without moving anything."""

import argparse

from .general import AddCommand


def add_commands(commands: argparse._SubParsersAction, add: AddCommand) -> None:
    pass
