"""ROS parameters from the command line."""

import importlib
from collections import defaultdict
from collections.abc import Iterable

from askfirst.stack import CONSOLE, NODES, RECORDER
from askfirst_core.config import unknown, validated
from askfirst_core.errors import AskfirstError, Code


def parameters_from(assignments: Iterable[str]) -> dict[str, dict[str, str]]:
    """Each is NODE.NAME=VALUE. A value stays text, and the node's own settings convert and check it."""
    parameters: dict[str, dict[str, str]] = defaultdict(dict)
    modules = {node.name: node.module for node in (*NODES, CONSOLE, RECORDER)}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        node, _, key = name.strip().lower().partition(".")
        if not (equals and key):
            raise AskfirstError(Code.BAD_INPUT, f"--set takes NODE.NAME=VALUE, not '{assignment}'.")
        if node not in modules:
            raise AskfirstError(Code.BAD_INPUT, f"--set names an {unknown('node', node, list(modules))}.")
        parameters[node][key] = value
    for node, values in parameters.items():  # ROS would ignore a misspelt name.
        validated(importlib.import_module(modules[node]).Settings, values, f"--set {node}")
    return parameters
