"""The published methods and our fast one, as settings of one pipeline."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, field_validator

from askfirst_core.config import AS_KEYWORD, Strict, unknown
from askfirst_core.model_client import Endpoint


@dataclass(frozen=True)
class Method:
    examples: Literal["fixed", "nearest", "clustered"]
    # Who wrote the examples' reasoning: we did, the model told the valid options, or the model unaided.
    reasoning: Literal["", "written", "introspective", "unaided"]
    conformal: bool
    model_proposes: bool = True  # Otherwise the local scorer proposes the options, at no call.


METHODS = {
    "introplan": Method("nearest", "introspective", conformal=True),
    "introplan_direct": Method("nearest", "introspective", conformal=False),
    "knowno": Method("fixed", "", conformal=True),
    "prompt_set": Method("fixed", "", conformal=False),
    "prompt_set_cot": Method("fixed", "written", conformal=False),
    "retrieval_q_cot": Method("nearest", "unaided", conformal=False),
    "retrieval_q_cot_conformal": Method("nearest", "unaided", conformal=True),
    "auto_cot": Method("clustered", "unaided", conformal=False),
    "fast": Method("nearest", "", conformal=True, model_proposes=False),
}


class LlmSettings(Strict):
    endpoint: Endpoint
    method: Annotated[str, AS_KEYWORD] = "fast"
    scoring: Annotated[Literal["logprobs", "samples", "meanings"], AS_KEYWORD] = "logprobs"
    samples: int = Field(default=10, ge=2, le=100)
    retrieved: int = Field(default=3, ge=1, le=10)

    @field_validator("method")
    @classmethod
    def _known(cls, method: str) -> str:
        if method not in METHODS:
            raise ValueError(unknown("method", method, list(METHODS)))
        return method
