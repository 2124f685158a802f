import asyncio

import pytest
from starlette.responses import Response

from askfirst_console.api.access import BURST, MAX_BODY_BYTES, PREFIX, Access
from askfirst_console.tokens import Tokens

TOKENS = Tokens(token="o" * 16, answer_token="a" * 16)


@pytest.fixture
def status():
    access, sent = Access(Response(), TOKENS, ()), []

    async def receive():
        pytest.fail("the body was read")

    async def send(message):
        sent.append(message)

    def status(path, token=TOKENS.token, **headers):
        lines = {"authorization": f"Bearer {token}"} | {
            key.replace("_", "-"): str(value) for key, value in headers.items()
        }
        encoded = [(key.encode(), value.encode()) for key, value in lines.items()]
        runner.run(access({"type": "http", "path": f"{PREFIX}/{path}", "headers": encoded}, receive, send))
        return sent[-2]["status"]

    with asyncio.Runner() as runner:
        yield status


def test_a_body_past_the_limit_or_of_unknown_size_is_refused_unread(status):
    assert status("ask", content_length=MAX_BODY_BYTES) == 200
    assert status("ask", content_length=MAX_BODY_BYTES + 1) == 413
    assert status("ask", transfer_encoding="chunked") == 411


def test_a_flood_is_refused_but_holds_up_neither_stop_nor_the_other_token(status):
    flood = [status("ask") for _ in range(3 * BURST)]
    assert set(flood[:BURST]) == {200} and 429 in flood
    assert {
        status(path, token) for path, token in [("stop", TOKENS.token), ("ask", TOKENS.answer_token)] * 20
    } == {200}
