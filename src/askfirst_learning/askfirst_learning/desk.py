"""The executor's peers where there is no cell: the planner in this process, and scripted answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.scene import SceneObject
from introplan_planner.planner import Planner
from introplan_planner.situation import Situation
from plan_act_executor.task import Decision, Task


@dataclass
class Desk:
    planner: Planner
    answers: list[str]
    seen: Sequence[SceneObject] = ()

    def consult(self, task: Task, text: str, seen: list[SceneObject]) -> Decision:
        decision = self.planner.decide(Situation(text, tuple(seen)))
        return Decision(decision.verdict, decision.offered, decision.reason, list(decision.unmatched))

    def decide(self, task: Task, text: str, seen: list[SceneObject]) -> Option:
        offered = self.consult(task, text, seen).offered
        return offered[self.choose(task, text, [option.description for option in offered], task.check)]

    def choose(self, task: Task, question: str, options: Sequence[str], check: Callable[[], None]) -> int:
        task.questions += 1
        words = set(self.answers.pop(0).split()) if self.answers else set()
        fits = [len(words.intersection(option.split())) for option in options]
        if not max(fits) or fits.count(max(fits)) > 1:
            raise AskfirstError(Code.UNANSWERED, f"No answer to: {question} {list(options)}")
        return fits.index(max(fits))

    def confirm(self, task: Task, question: str, step: Option, seen: list[SceneObject]) -> None:
        self.choose(task, question, [step.description], task.check)

    def look(self, task: Task, skip_names: bool = False, phrases: Sequence[str] = ()) -> list[SceneObject]:
        return list(self.seen)

    def ground(self, *_: Any) -> NoReturn:
        raise AskfirstError(Code.UNAVAILABLE, "There is no camera or arm here.")

    picture = tell = get_ready = perform = ground
