"""Faults that a real server cannot be made to show. tests/askfirst_learning/test_llm.py uses real ones."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import BaseModel, ValidationError

from askfirst.bench.faults_models import faulty_model
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Endpoint, ModelClient, UnusableReply
from askfirst_core.retries import interruptible

HELLO = [{"role": "user", "content": "hello"}]


class Answer(BaseModel):
    word: str


def completion(content="hi", prompt_tokens=9, **message):
    choice = {
        "index": 0,
        "finish_reason": "stop",
        "message": {"role": "assistant", "content": content, **message},
    }
    return 200, {"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 1}}


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.headers["Authorization"], body))
        if not self.server.script:
            self.server.finished.wait(5)
            return
        status, reply = self.server.script.pop(0)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after", str(self.server.retry_after_s))
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as served:
        served.script, served.seen, served.finished = [], [], threading.Event()
        served.retry_after_s = 0
        url = f"http://127.0.0.1:{served.server_port}/v1"
        served.client = lambda cache=None, **more: ModelClient(Endpoint(url=url, model="m", **more), cache)
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.finished.set()
        served.shutdown()


@pytest.mark.parametrize(("status", "calls"), [(400, 1), (500, 2), (429, 2)])
def test_retries_are_bounded_and_a_bad_request_gets_none(server, status, calls):
    server.script += [(status, {"error": {"message": "no"}})] * 5
    with pytest.raises(AskfirstError, match=f"answered {status}") as raised:
        server.client().complete(HELLO, 5)
    assert (raised.value.code, len(server.seen)) == (Code.MODEL_ERROR, calls)


def test_a_silent_server_meets_the_deadline(server):
    with pytest.raises(AskfirstError, match="did not answer within"):
        server.client(timeout_s=0.1, retries=0).complete(HELLO, 5)


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ((200, {"choices": []}), "not a chat completion"),
        ((200, "<html>"), "not a chat completion"),
        (completion([{"type": "text"}]), "not a chat completion"),
        ((200, {**completion()[1], "usage": "plenty"}), "not a chat completion"),
        (completion(None, refusal="I cannot"), "declined"),
        (completion(prompt_tokens=100), "longer context"),
    ],
)
def test_a_broken_reply_is_a_named_error(server, reply, problem):
    server.script.append(reply)
    with pytest.raises(AskfirstError, match=problem):
        server.client().complete([{"role": "user", "content": "word " * 1000}], 5)


def test_structured_replies_may_be_fenced_and_get_one_more_try(server):
    server.script += [
        completion("Sure!"),
        completion('```json\n{"word": "a ``` b"}\n```'),
        *[completion("{}")] * 3,
    ]
    assert server.client().structured(HELLO, Answer, 20).word == "a ``` b"
    with pytest.raises(UnusableReply):
        server.client().structured(HELLO, Answer, 20)
    assert len(server.seen) == 4


def test_the_key_goes_to_the_endpoint_and_nowhere_else(server, tmp_path, monkeypatch):
    monkeypatch.setenv("ASKFIRST_API_KEY", "test-secret")
    server.script += [completion(), (401, {"error": {"message": "bad key test-secret"}})]
    server.client(tmp_path).complete(HELLO, 5)
    with pytest.raises(AskfirstError) as raised:
        server.client().complete(HELLO, 5)
    assert server.seen[0][0] == "Bearer test-secret"
    [cached] = tmp_path.iterdir()
    assert "test-secret" not in raised.value.message + cached.read_text()
    with pytest.raises(ValidationError, match="keep keys out"):
        Endpoint(url="http://me:secret@127.0.0.1/v1", model="m")


def test_another_provider_gets_neither_openais_key_nor_unwanted_parameters(server, monkeypatch):
    monkeypatch.delenv("ASKFIRST_API_KEY", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "test-secret")
    server.script.append(completion())
    server.client(send_temperature=False).complete(HELLO, 5)
    assert server.seen == [("Bearer none", {"model": "m", "messages": HELLO, "max_tokens": 5})]


def test_a_reply_that_trickles_meets_the_deadline_and_a_cancel_ends_the_wait_at_once():
    def cancelled():
        raise AskfirstError(Code.CANCELLED, "Cancelled.")

    with faulty_model() as faulty:
        faulty.fault = "drip"
        with pytest.raises(AskfirstError, match="did not answer within"):
            ModelClient(Endpoint(url=faulty.url, model="m", timeout_s=0.5, retries=0)).complete(HELLO, 5)
        with pytest.raises(AskfirstError, match="Cancelled"), interruptible(cancelled):
            ModelClient(Endpoint(url=faulty.url, model="m")).complete(HELLO, 5)


def test_a_rate_limit_that_outlasts_the_deadline_is_not_waited_for(server):
    server.script, server.retry_after_s = [(429, {})] * 2, 50
    with pytest.raises(AskfirstError, match="answered 429"):
        server.client().complete(HELLO, 5)
    assert len(server.seen) == 1
