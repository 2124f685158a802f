"""Who may use the API: checks the origin, the token, the size and the rate before anything is read."""

from collections import defaultdict
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from askfirst_console.tokens import Role, Tokens
from askfirst_core.errors import AskfirstError
from askfirst_core.rate import RateLimit

PREFIX = "/api/v1"
PROTOCOL = "askfirst"
MAX_BODY_BYTES = 12_000_000
CALLS_PER_S, BURST = 50, 200
_OPEN = f"{PREFIX}/openapi.json"
_STOP = f"{PREFIX}/stop"
_HEADERS = {
    "content-security-policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cache-control": "no-store",
}

Refusal = tuple[int, str, str]


class Access:
    """No cookie is used, so a browser never sends the token on another site's behalf."""

    def __init__(self, app: ASGIApp, tokens: Tokens, origins: Collection[str]) -> None:
        self._app, self._tokens, self._origins = app, tokens, origins
        self._rates: dict[Role, RateLimit] = defaultdict(lambda: RateLimit(CALLS_PER_S, BURST))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["path"].startswith("/api/") and scope["path"] != _OPEN and (refusal := self._refusal(scope)):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            app = JSONResponse({"code": refusal[1], "message": refusal[2]}, refusal[0])
        return await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        origin = headers.get("origin", "").lower()
        if (
            origin
            and origin not in self._origins
            and origin.partition("://")[2] != headers.get("host", "").lower()
        ):
            return (
                403,
                "forbidden",
                f"The origin {origin[:100]} is not allowed; add it with up --allow-origin.",
            )
        scheme, _, bearer = headers.get("authorization", "").partition(" ")
        given = [bearer.strip()] if scheme.lower() == "bearer" else scope.get("subprotocols", [])
        if not (role := next(filter(None, map(self._tokens.role, given)), None)):
            return 401, "unauthorized", "The token is missing or wrong; askfirst console shows it."
        scope["role"] = role
        if scope["path"] == _STOP:
            return None
        if "transfer-encoding" in headers:
            return 411, "bad_input", "Give the body's Content-Length."
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return 413, "bad_input", f"The body is larger than the limit of {MAX_BODY_BYTES // 10**6} MB."
        try:
            self._rates[role].admit()
        except AskfirstError as error:
            return 429, error.code, error.message
        return None
