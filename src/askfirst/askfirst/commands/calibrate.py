"""askfirst calibrate: the conformal threshold for scores from any source."""

import argparse
import re
from dataclasses import asdict
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from askfirst.report import Report
from askfirst_core.errors import AskfirstError, Code
from askfirst_uncertainty.conformal import conformal_quantile, examples_needed, nonconformity
from introplan_planner.files.text import OpenRecord, folded, json_records, read_text


class _Row(OpenRecord):
    scores: dict[str, Annotated[float, Field(ge=0, le=1)]]
    correct: Annotated[
        list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
    ]

    @model_validator(mode="after")
    def _same_spelling(self) -> Self:
        """A correct label with no score counts as missed, so one that only looks unscored is an error."""
        scored = {folded(label): label for label in self.scores}
        for label in (label for label in self.correct if label not in self.scores):
            if folded(label) in scored:
                raise ValueError(f"'{label}' is scored as '{scored[folded(label)]}'; spell the two alike")
            if all(folded(part) in scored for part in re.split("[,;|]", label)):
                raise ValueError(f"'{label}' is several labels; write them as a list")
        return self


def run(arguments: argparse.Namespace) -> Report:
    path = arguments.scores
    rows = [row for _, row in json_records(_Row, read_text(path), path)]
    if not rows:
        raise AskfirstError(Code.BAD_INPUT, f"{path} holds no records.")
    scores = [
        nonconformity([row.scores.get(label, 0.0) for label in row.correct], arguments.cover == "all")
        for row in rows
    ]
    result = conformal_quantile(scores, arguments.coverage, arguments.delta)
    more = max(examples_needed(arguments.coverage, arguments.delta) - result.n, 0)
    if result.threshold is None:
        text = (
            f"No finite threshold from {result.n} examples, so every option is in the set; add {more} more."
        )
    else:
        text = f"The threshold on 1 - score is {result.threshold:.6g} (rank {result.rank} of {result.n})."
    return Report([asdict(result) | {"more_needed": more}], text)
