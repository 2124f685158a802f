"""askfirst calibrate: the conformal threshold for scores from any source."""

import argparse
from dataclasses import asdict
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from askfirst.report import Report
from askfirst_core.config import Strict
from askfirst_uncertainty.conformal import conformal_quantile, examples_needed, nonconformity
from introplan_planner.files.text import json_records, read_text


class _Row(Strict):
    scores: dict[str, Annotated[float, Field(ge=0, le=1)]]
    correct: Annotated[
        list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])
    ]

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        """Other fields, such as an id, are the user's own business."""
        return {key.strip().lower(): value for key, value in data.items()} if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _same_spelling(self) -> Self:
        scored = {label.casefold(): label for label in self.scores}
        for label in self.correct:
            if label not in self.scores and label.casefold() in scored:
                raise ValueError(f"'{label}' is scored as '{scored[label.casefold()]}'; spell the two alike")
        return self


def run(arguments: argparse.Namespace) -> Report:
    rows = [row for _, row in json_records(_Row, read_text(arguments.scores), arguments.scores)]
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
