"""Plans as chats, in the JSON Lines format of hosted and open fine-tuning."""

import json
from collections.abc import Iterable
from pathlib import Path

from askfirst_core.model_client import Messages
from askfirst_core.storage import write_atomically
from askfirst_learning.plans.errands import Errand
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.prompts import Prompts, plan_reply


def chat(prompts: Prompts, errand: Errand, done: int = 0) -> Messages:
    """The planner's call after `done` steps, and the right reply."""
    progress = Progress(errand.table, errand.table.copy(), list(errand.steps[:done]))
    for step in progress.done:
        progress.now.play(step)
    asked = prompts.messages("plan", progress, instruction=errand.instruction)
    return [*asked, {"role": "assistant", "content": plan_reply(errand.steps[done:], progress.now)}]


def write_chats(path: Path, chats: Iterable[Messages]) -> None:
    write_atomically(path, "".join(json.dumps({"messages": one}) + "\n" for one in chats).encode())


def read_chats(path: Path) -> list[Messages]:
    return [json.loads(line)["messages"] for line in path.read_text().splitlines()]
