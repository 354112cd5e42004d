"""The sync and async clients. Whatever goes wrong, neither returns an allow that the server did not give."""

import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, Unpack

import anyio
import anyio.to_thread
import httpx

from autogate import _wire
from autogate._data import Decision, Screening
from autogate._local import LocalServer, StrPath
from autogate._wire import Context, GateError

# A little over the server's own deadline, so that its answer comes first.
DEFAULT_TIMEOUT = 200.0
CONNECT_TIMEOUT = 5.0


def _http_options(url: str, token: str, timeout: float, tls: ssl.SSLContext | None) -> dict[str, Any]:
    address, token = httpx.URL(url), token.strip()
    if address.scheme not in ("http", "https") or not address.host:
        raise ValueError("url must start with http:// or https:// and name a host")
    if not token or not all("!" <= character <= "~" for character in token):
        raise ValueError("token must be one word of ASCII, without the name that may follow it in the token file")
    return {
        "base_url": address,
        "headers": {"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
        "timeout": httpx.Timeout(timeout, connect=min(timeout, CONNECT_TIMEOUT)),
        "verify": tls or True,
        "trust_env": False,  # no proxy variable may put another party in the server's place
    }


class _Base:
    _server: LocalServer | None = None

    def __init__(
        self, url: str, token: str, *, timeout: float = DEFAULT_TIMEOUT, tls: ssl.SSLContext | None = None
    ) -> None:
        self.timeout = timeout
        self._connect(_http_options(url, token, timeout, tls))

    @classmethod
    def local(
        cls,
        *,
        settings: StrPath | None = None,
        home: StrPath | None = None,
        program: StrPath | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Returns a client with a gate of its own, under your settings and any in `settings`. Raises GateError."""
        server = LocalServer(settings, home, program)
        client = cls(server.url, server.token, timeout=timeout)
        client._server = server
        return client

    def _connect(self, options: dict[str, Any]) -> None:
        raise NotImplementedError

    def _stop_server(self) -> None:
        if self._server:
            self._server.stop()

    @contextmanager
    def _reaching_server(self) -> Iterator[None]:
        if self._server:
            self._server.check()
        try:
            yield
        except (httpx.TimeoutException, TimeoutError) as error:
            raise GateError("the server did not answer in time") from error
        except (httpx.HTTPError, OSError) as error:
            raise GateError(f"the server cannot be reached: {str(error) or type(error).__name__}") from error


class Client(_Base):
    """Talks to `autogate serve`. One client serves any number of sessions and threads."""

    def _connect(self, options: dict[str, Any]) -> None:
        self._http = httpx.Client(**options)

    def decide(self, tool: str, input: Mapping[str, Any], **context: Unpack[Context]) -> Decision:
        """Asks whether a call may run. A failure is a deny with `no_verdict` set."""
        try:
            return _wire.decision(self._post("decide", tool=tool, input=input, **context))
        except GateError as error:
            return Decision.failed(error)

    def probe(
        self, text: str, tool: str | None = None, input: Mapping[str, Any] | None = None, **context: Unpack[Context]
    ) -> Screening:
        """Screens what a call returned. A failure is a warning with `no_verdict` set."""
        try:
            return _wire.screening(self._post("probe", text=text, tool=tool, input=input, **context))
        except GateError as error:
            return Screening.failed(error)

    def approve(self, denial: Decision) -> None:
        """Lets a denied call pass once. Call it for the person, never for the agent. Raises GateError."""
        self._post("approve", **_wire.approval(denial))

    def close(self) -> None:
        self._http.close()
        self._stop_server()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _post(self, endpoint: str, **fields: object) -> dict[str, Any]:
        with self._reaching_server():
            return _wire.decode(self._http.post(f"v1/{endpoint}", content=_wire.encode(fields)))


class AsyncClient(_Base):
    """Client's twin, for use within one event loop."""

    def _connect(self, options: dict[str, Any]) -> None:
        self._http = httpx.AsyncClient(**options)

    async def decide(self, tool: str, input: Mapping[str, Any], **context: Unpack[Context]) -> Decision:
        """Asks whether a call may run. A failure is a deny with `no_verdict` set."""
        try:
            return _wire.decision(await self._post("decide", tool=tool, input=input, **context))
        except GateError as error:
            return Decision.failed(error)

    async def probe(
        self, text: str, tool: str | None = None, input: Mapping[str, Any] | None = None, **context: Unpack[Context]
    ) -> Screening:
        """Screens what a call returned. A failure is a warning with `no_verdict` set."""
        try:
            return _wire.screening(await self._post("probe", text=text, tool=tool, input=input, **context))
        except GateError as error:
            return Screening.failed(error)

    async def approve(self, denial: Decision) -> None:
        """Lets a denied call pass once. Call it for the person, never for the agent. Raises GateError."""
        await self._post("approve", **_wire.approval(denial))

    async def aclose(self) -> None:
        await self._http.aclose()
        await anyio.to_thread.run_sync(self._stop_server)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _post(self, endpoint: str, **fields: object) -> dict[str, Any]:
        with self._reaching_server(), anyio.fail_after(self.timeout):
            return _wire.decode(await self._http.post(f"v1/{endpoint}", content=_wire.encode(fields)))
