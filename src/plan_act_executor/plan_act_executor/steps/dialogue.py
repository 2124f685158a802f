"""The questions that the LLM step planner puts to its model. An untuned one gives its reasoning first."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from askfirst_core.errors import Code
from askfirst_core.model_client import Messages, ModelClient, UnusableReply
from askfirst_core.options import DIRECTIONS, USER, Option
from plan_act_executor.steps.plans import Plan, Progress
from plan_act_executor.steps.prompts import Prompts, conclusion, labels, step_fields
from plan_act_executor.steps.table import PLACEMENTS, Knowledge, Table

_SPARE_STEPS = 2  # Beyond one for each object. A weak model would go on for ever.
_TOKENS_A_STEP = 70
_SENTENCE = Annotated[str, Field(max_length=120)]
_REASONING = Annotated[str, Field(max_length=300)]


class Dialogue:
    def __init__(self, client: ModelClient, known: Knowledge, tuned: bool = False) -> None:
        self.client, self._known, self._messages = client, known, Prompts(known, tuned).messages
        self._tuned = tuned

    def plan(self, instruction: str, progress: Progress, picture: bytes, sample: int) -> Plan:
        most = len(progress.now.objects) + _SPARE_STEPS
        messages = self._messages("plan", progress, picture, instruction=instruction)
        sampling: dict[str, Any] = {"temperature": 0.8, "seed": sample} if sample else {}
        if self._tuned:
            schema = _schema("Reply", steps=Annotated[list[_SENTENCE], Field(max_length=most)])
            said: Any = self.client.structured(messages, schema, most * _TOKENS_A_STEP, **sampling)
            return Plan(tuple(self._said(sentence, progress.now) for sentence in said.steps))
        steps = Annotated[list[self._step_schema(progress.now)], Field(max_length=most)]  # type: ignore[misc,valid-type]
        reply = self._ask(messages, most * _TOKENS_A_STEP, sampling, steps=steps)
        return Plan(
            tuple(self._step(dict(one), progress.now) for one in reply.steps),
            " ".join(reply.reasoning.split()),
        )

    def act(self, instruction: str, step: Option, progress: Progress) -> Option:
        messages = self._messages("act", progress, instruction=instruction, step=step.description)
        reply = self._ask(messages, _TOKENS_A_STEP, step=self._step_schema(progress.now))
        return self._step(dict(reply.step), progress.now)

    def judge(self, instruction: str, steps: Sequence[Option], progress: Progress) -> bool:
        said = conclusion(steps, progress.now)
        messages = self._messages("true_false", progress, instruction=instruction, conclusion=said)
        return self._ask(messages, 10, verdict=bool).verdict

    def recover(
        self, masked: str, choices: Iterable[str], steps: Sequence[Option], progress: Progress
    ) -> str:
        messages = self._messages(
            "masked", progress, masked=masked, conclusion=conclusion(steps, progress.now)
        )
        return self._ask(messages, 10, word=_one_of(choices)).word

    def _ask(self, messages: Messages, tokens: int, sampling: dict | None = None, **fields: Any) -> Any:
        schema = _schema("Reply", reasoning=_REASONING, **fields)
        return self.client.structured(messages, schema, 130 + tokens, **sampling or {})

    def _step_schema(self, table: Table) -> type[BaseModel]:
        names = list(labels(table).values())
        return _schema(
            "Step",
            instruction=_SENTENCE,
            skill=_one_of(self._known.skills),
            object=_one_of(names),
            target=_one_of([*names, USER, *DIRECTIONS, ""]),
            tool=_one_of([*names, ""]),
        )

    def _said(self, sentence: str, table: Table) -> Option:
        if not (fields := step_fields(sentence, table)):
            raise UnusableReply(
                Code.MODEL_ERROR, f"The model's step {sentence!r} is none that can be done here."
            )
        return self._step(fields, table)

    def _step(self, fields: dict[str, str], table: Table) -> Option:
        """Without the slots that its skill does not take."""
        ids = {label: name for name, label in labels(table).items()}
        skill = self._known.skills[fields["skill"]]
        target = (
            USER
            if skill.effect == "delivery"
            else ids.get(fields["target"], fields["target"]) * ("{target}" in skill.phrase)
        )
        tool = ids.get(fields["tool"], "") * bool(skill.tool)
        placed = skill.effect in PLACEMENTS and skill.effect != "delivery"
        if (
            (placed and target not in table.objects)
            or (skill.tool and not tool)
            or ("{target}" in skill.phrase and target in ("", USER))
        ):
            raise UnusableReply(
                Code.MODEL_ERROR, f"The model gave a step of {fields['skill']} without what it needs."
            )
        return table.described(Option(fields["skill"], ids[fields["object"]], target, tool_id=tool))


def _one_of(values: Iterable[str]) -> Any:
    return Literal[tuple(dict.fromkeys(values))]


def _schema(title: str, **fields: Any) -> type[BaseModel]:
    required: dict[str, Any] = {name: (kind, ...) for name, kind in fields.items()}
    return create_model(title, __config__=ConfigDict(extra="forbid"), **required)
