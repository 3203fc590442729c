import logging
import random
import re
import ssl
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

import urllib3
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from . import _json

LOG = logging.getLogger("sluice_client")
TRACE_HEADERS = TraceContextTextMapPropagator()
EXCHANGE = ("tasks", "exchange")
UNAVAILABLE = "unavailable"


class RequestError(Exception):
    """A request that the server refused, or did not answer.

    `code` is the HTTP API's, such as "flow-stopped". After "unavailable", the request may have taken effect.
    `status` is 0 if no answer came.
    """

    def __init__(self, status: int, code: str, detail: str) -> None:
        super().__init__(status, code, detail)
        self.status = status
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


def pauses() -> Iterator[float]:
    """The seconds between tries. They differ, so that a server that is back does not meet all callers at once."""
    longest = 0.1
    while True:
        yield random.uniform(longest / 2, longest)
        longest = min(2 * longest, 2)


class Connection:
    """Makes one request at a call, and logs an outage when it begins and when it ends."""

    def __init__(self, url: str, token: str, ca: str | None, timeout: float) -> None:
        if not re.fullmatch(r"(?i)https?://[^/?#@\s]+[^?#\s]*", url):
            raise ValueError("The server's URL must be like http://127.0.0.1:8080")
        if not re.fullmatch(r"[\w-]*", token, re.ASCII):
            raise ValueError("A token has only letters, digits, - and _. Check for quotes around it")
        try:
            trust = ssl.create_default_context(cafile=ca)
        except OSError as error:
            raise ValueError(f"{ca} cannot be read as certificates: {error}") from error
        self.timeout = timeout
        self._url = url.rstrip("/")
        self._headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
        self._pool = urllib3.PoolManager(maxsize=64, retries=False, ssl_context=trust)
        self._away = False

    def request(self, path: Sequence[str], body: object, timeout: float) -> Any:
        """A POST of the body, or without one a GET."""
        # A server drops such a segment, and takes what is left for another route.
        if {"", ".", ".."} & set(path):
            raise ValueError("An id or a key cannot be empty, '.' or '..'")
        headers = dict(self._headers)
        TRACE_HEADERS.inject(headers)
        try:
            response = self._pool.request(
                "GET" if body is None else "POST",
                f"{self._url}/api/v1/{'/'.join(quote(segment, safe='') for segment in path)}",
                body=None if body is None else _json.write(body).encode(),
                headers=headers,
                timeout=timeout,
                redirect=False,
            )
        except urllib3.exceptions.HTTPError as error:
            raise self._unavailable(0, f"No answer from {self._url}: {error}") from error
        if path == EXCHANGE and response.status in (404, 405):
            # During an upgrade, the next try may reach a later node.
            detail = f"{self._url} has no /tasks/exchange: it is older than 0.2.0, or not Sluice"
            raise self._unavailable(response.status, detail)
        answer = self._read(response)
        if self._away:
            self._away = False
            LOG.info("The server at %s answers again", self._url)
        return answer

    def close(self) -> None:
        self._pool.clear()

    def _read(self, response: urllib3.BaseHTTPResponse) -> Any:
        status = response.status
        expected = "application/json" if status < 300 else "application/problem+json"
        try:
            answer = _json.parse(response.data) if response.headers.get("Content-Type", "").startswith(expected) else {}
        except ValueError:
            answer = {}
        if answer and status < 300:
            return answer
        if "code" in answer:
            if status == 503:
                raise self._unavailable(status, answer["detail"])
            raise RequestError(status, answer["code"], answer["detail"])
        # A proxy speaks for a server that is away with all kinds of status.
        detail = f"The answer from {self._url}, with status {status}, is not Sluice's"
        raise RequestError(status, "too-large", detail) if status == 413 else self._unavailable(status, detail)

    def _unavailable(self, status: int, detail: str) -> RequestError:
        if not self._away:
            self._away = True
            LOG.warning("The server is away: %s", detail)
        return RequestError(status, UNAVAILABLE, detail)
