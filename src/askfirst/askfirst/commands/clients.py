"""The commands that talk to a running stack."""

import argparse
import contextlib
import sys
from collections.abc import Iterator

from askfirst.dialogue import Operator, printable
from askfirst.report import Report, progress
from askfirst.ros.client import StackClient, connected
from askfirst.running import joined
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import DEFAULT_ROBOT, load_robot


@contextlib.contextmanager
def _stack() -> Iterator[StackClient]:
    with joined() as robot_name, connected(load_robot(robot_name or DEFAULT_ROBOT)) as client:
        if not (robot_name or client.finds_a_stack()):
            raise AskfirstError(Code.UNAVAILABLE, "No stack is running; start one with `askfirst up`.")
        yield client


def do(arguments: argparse.Namespace) -> Report:
    instruction = arguments.text.strip()
    if not (instruction or arguments.command):
        raise AskfirstError(Code.BAD_INPUT, "The instruction is empty.")
    at_terminal = bool(sys.stdin and sys.stdin.isatty())
    operator = Operator(arguments.answer, progress, at_terminal, origin="from --answer", others=True)
    with _stack() as client:
        result = client.do(
            instruction,
            operator,
            client.require_executor,
            last=True,
            command=arguments.command,
            dry_run=arguments.dry_run,
            replanning=arguments.replanning,
            answer_timeout_s=arguments.timeout,
        )
    return Report([result.record()], str(result), result.exit_code)


def questions(_: argparse.Namespace) -> Report:
    with _stack() as client:
        waiting = [
            {"id": one.id, "question": one.text, "options": [option.description for option in one.options]}
            for one in client.questions()
        ]
    lines = []
    for one in waiting:
        lines += [
            f"{one['id']}  {one['question']}",
            *(f"  {n}. {text}" for n, text in enumerate(one["options"], 1)),
        ]
    return Report([waiting], "\n".join(map(printable, lines)) or "No question is open.")


def answer(arguments: argparse.Namespace) -> Report:
    with _stack() as client:
        settled = client.answer(arguments.id, arguments.text)
    text = "Answered." if settled else "That leaves several options; run questions to see them."
    return Report([{"id": arguments.id, "settled": settled}], text)


def switch(arguments: argparse.Namespace) -> Report:
    """stop, arm, pause and resume."""
    with _stack() as client:
        success, message = client.switch(*arguments.switch)
    return Report([{"success": success, "message": message}], message or "Done.", 0 if success else 1)
