"""A model server on loopback that never gives a good answer."""

import contextlib
import json
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import numpy as np

_LONGEST_S = 100.0
_DRIP_S = 0.2


def _completion(content: Any, **more: Any) -> str:
    return json.dumps({"choices": [{"finish_reason": "stop", "message": {"content": content}}], **more})


GARBAGE = (
    "<html>Please sign in</html>",
    '{"choices": [{"message": {"content": "Fir',
    '{"choices": {}}',
    _completion("Certainly! I would love to help."),
    _completion([{"type": "text"}]),
    _completion(None),
    _completion("{}", usage="plenty"),
    _completion('{"reasoning": "", "steps": [{"skill": "throw", "object": "cat"}]}'),
)


class FaultyModel(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.misbehave("", np.random.default_rng(0))

    def misbehave(self, fault: str, rng: np.random.Generator) -> None:
        self.fault, self.rng, self.called = fault, rng, False
        self.garbage = GARBAGE[rng.integers(len(GARBAGE))]


class _Handler(BaseHTTPRequestHandler):
    server: FaultyModel

    def do_POST(self) -> None:
        request, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        fault, server.called, deadline = server.fault, True, time.monotonic() + _LONGEST_S
        with contextlib.suppress(OSError):
            if fault == "rate_limit":
                self._begin(429, {"Retry-After": str(server.rng.choice([0, 1, 50, 3600]))})
                self.wfile.write(b'{"error": {"message": "Rate limit reached"}}')
            elif fault == "garbage":
                self._begin(200, {})
                self.wfile.write(server.garbage.encode())
            elif fault == "babble":
                self._begin(200, {})
                schema = request["response_format"]["json_schema"]["schema"]
                self.wfile.write(_completion(json.dumps(_any(schema, schema, server.rng))).encode())
            elif fault == "drip":
                self._begin(200, {})
            while fault in ("hang", "drip") and server.fault == fault and time.monotonic() < deadline:
                self.wfile.write(b" " * (fault == "drip"))
                time.sleep(_DRIP_S)

    def _begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass


def _any(schema: dict[str, Any], root: dict[str, Any], rng: np.random.Generator) -> Any:
    """A random value that fits a JSON schema."""
    if "$ref" in schema:
        return _any(root["$defs"][schema["$ref"].rpartition("/")[2]], root, rng)
    if choices := schema.get("enum") or ("const" in schema and [schema["const"]]):
        return choices[rng.integers(len(choices))]
    if schema["type"] == "object":
        return {name: _any(part, root, rng) for name, part in schema["properties"].items()}
    if schema["type"] == "array":
        return [_any(schema["items"], root, rng) for _ in range(rng.integers(1, 3))]
    return bool(rng.integers(2)) if schema["type"] == "boolean" else "Colourless green ideas sleep."


@contextlib.contextmanager
def faulty_model() -> Iterator[FaultyModel]:
    with FaultyModel() as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield server
        finally:
            server.fault = ""
            server.shutdown()
