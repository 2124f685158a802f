"""Chat completions from any OpenAI-compatible endpoint, with short deadlines and an optional disk cache."""

import hashlib
import json
import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError, field_validator

from askfirst_core.config import Strict
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.retries import retried
from askfirst_core.storage import write_atomically

KEY_VARIABLE = "ASKFIRST_API_KEY"
CHARS_PER_TOKEN = 4
_OPENAI_HOST = "api.openai.com"
_CACHE_VERSION = 1
_FENCE = re.compile(r"```\w*\s*(.*)```", re.DOTALL)

Messages = list[dict[str, Any]]


class Endpoint(Strict):
    url: str
    model: str = Field(min_length=1)
    timeout_s: float = Field(default=30.0, gt=0, le=600)
    retries: int = Field(default=1, ge=0, le=5)
    top_logprobs: int = Field(default=20, ge=2, le=20)  # Azure allows 5.
    send_temperature: bool = True  # Reasoning models refuse it.
    reasoning_effort: str = ""

    @field_validator("url")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("expected an address such as http://127.0.0.1:8080/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError(f"keep keys out of the address and set {KEY_VARIABLE}")
        return url


class UnusableReply(AskfirstError):
    """The endpoint works, but the model gave nothing that can be used for this one prompt."""


@dataclass(frozen=True)
class Completion:
    text: str
    cut_off: bool
    first_token: list[tuple[str, float]]  # Alternatives with log-probabilities. Two may read the same.


@dataclass
class Exchange:
    request: dict[str, Any]
    reply: dict[str, Any] | None = None
    error: str = ""
    duration_s: float = 0.0


listeners: list[Callable[[Exchange], None]] = []  # They hear of every call that this process makes.


@dataclass
class Usage:
    calls: int = 0
    cached_calls: int = 0
    prompt_tokens: int = 0  # Of both kinds of call: what the work costs without the cache.
    completion_tokens: int = 0


class ModelClient:
    def __init__(self, endpoint: Endpoint, cache: Path | None = None) -> None:
        import openai  # Slow to import, and most runs use no endpoint.

        self.endpoint, self.usage, self.cache = endpoint, Usage(), cache
        self._host = urlsplit(endpoint.url).hostname
        self._hosted = self._host == _OPENAI_HOST
        # OpenAI's key goes to OpenAI alone.
        self._key = os.environ.get(KEY_VARIABLE) or (os.environ.get("OPENAI_API_KEY") if self._hosted else "")
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key=self._key or "none",
            timeout=endpoint.timeout_s,
            max_retries=0,  # Its own would sleep for as long as the server says.
        )

    def complete(
        self, messages: Messages, max_tokens: int, temperature: float = 0.0, fresh: bool = False, **extra: Any
    ) -> Completion:
        """`extra` holds further request fields. `fresh` passes the cache by."""
        request = {"model": self.endpoint.model, "messages": messages, **extra}
        request["max_completion_tokens" if self._hosted else "max_tokens"] = max_tokens
        if self.endpoint.send_temperature:
            request["temperature"] = temperature
        if self.endpoint.reasoning_effort:
            request["reasoning_effort"] = self.endpoint.reasoning_effort
        key = hashlib.sha256(json.dumps([self._host, request], sort_keys=True).encode()).hexdigest()
        path = self.cache / f"v{_CACHE_VERSION}-{key}.json" if self.cache and not fresh else None
        cached = bool(path and path.exists())
        reply = json.loads(path.read_text()) if path and cached else self._exchange(request)
        if path and not cached:
            write_atomically(path, json.dumps(reply).encode())
        self.usage.calls += not cached
        self.usage.cached_calls += cached
        self.usage.prompt_tokens += reply["prompt_tokens"]
        self.usage.completion_tokens += reply["completion_tokens"]
        return Completion(
            reply["text"], reply["cut_off"], [(token, value) for token, value in reply["first_token"]]
        )

    def structured[Model: BaseModel](
        self, messages: Messages, schema: type[Model], max_tokens: int, temperature: float = 0.0, **extra: Any
    ) -> Model:
        """A reply that fits the schema, after at most one more try. Some providers ignore the schema."""
        described = {"name": "reply", "strict": True, "schema": schema.model_json_schema()}
        for warmth in (temperature, abs(temperature - 0.5)):
            reply = self.complete(
                messages,
                max_tokens,
                warmth,
                response_format={"type": "json_schema", "json_schema": described},
                **extra,
            )
            fenced = _FENCE.fullmatch(reply.text.strip())
            try:
                return schema.model_validate_json(fenced[1] if fenced else reply.text)
            except ValidationError as error:
                problem = "it was cut off" if reply.cut_off else error.errors()[0]["msg"]
        raise self._failure(f"twice gave no reply of the required form ({problem})", UnusableReply)

    def _exchange(self, request: dict[str, Any]) -> dict[str, Any]:
        exchange, started = Exchange(request), time.monotonic()
        try:
            exchange.reply = self._send(request)
            return exchange.reply
        except AskfirstError as error:
            exchange.error = error.message
            raise
        finally:
            exchange.duration_s = time.monotonic() - started
            for listener in listeners:
                listener(exchange)

    def _send(self, request: dict[str, Any]) -> dict[str, Any]:
        import openai

        try:
            create = partial(self._client.chat.completions.create, **request)
            response = retried(create, self.endpoint.timeout_s, self.endpoint.retries)
            choice = response.choices[0]
            refusal, text = choice.message.refusal, choice.message.content or ""
            if not isinstance(text, str):
                raise TypeError
            tokens = choice.logprobs.content if choice.logprobs else None
            alternatives = (
                [(top.token, float(top.logprob)) for top in tokens[0].top_logprobs or []] if tokens else []
            )
            usage = response.usage
            counted = (int(usage.prompt_tokens or 0), int(usage.completion_tokens or 0)) if usage else (0, 0)
        except (TimeoutError, openai.APITimeoutError):
            raise self._failure(
                f"did not answer within {self.endpoint.timeout_s:g} s; check it or raise timeout_s"
            ) from None
        except openai.APIConnectionError:
            raise self._failure("cannot be reached; start it or correct the address") from None
        except openai.APIStatusError as error:
            advice = f"; set {KEY_VARIABLE}" if error.status_code in (401, 403) else ""
            raise self._failure(
                f"answered {error.status_code} ({self._redacted(error.message)}){advice}"
            ) from None
        except (openai.APIError, AttributeError, LookupError, TypeError, ValueError):
            raise self._failure(
                "sent something that is not a chat completion; the address usually ends in /v1"
            ) from None
        if refusal or choice.finish_reason == "content_filter":
            raise self._failure("declined to answer", UnusableReply)
        if 0 < counted[0] < estimate_tokens(request["messages"]) / 2:
            raise self._failure(f"read only {counted[0]} tokens of the prompt; give it a longer context")
        return {
            "text": text,
            "cut_off": choice.finish_reason == "length",
            "first_token": alternatives,
            "prompt_tokens": counted[0],
            "completion_tokens": counted[1],
        }

    def _redacted(self, text: str) -> str:
        return " ".join((text.replace(self._key, "[key]") if self._key else text).split())[:200]

    def _failure(self, problem: str, kind: type[AskfirstError] = AskfirstError) -> AskfirstError:
        return kind(Code.MODEL_ERROR, f"The model '{self.endpoint.model}' at {self.endpoint.url} {problem}.")


def estimate_tokens(messages: Messages) -> int:
    """Of the text alone."""
    return sum(len(m["content"]) for m in messages if isinstance(m["content"], str)) // CHARS_PER_TOKEN
