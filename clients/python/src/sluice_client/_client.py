import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, Self
from uuid import uuid4

from . import _json
from ._connection import UNAVAILABLE, Connection, RequestError, pauses


@dataclass(frozen=True)
class Instance:
    """An instance at one moment. `error` is the code that it failed with."""

    id: str
    flow: str
    version: int
    business_key: str | None
    state: Literal["active", "paused", "completed", "cancelled", "failed"]
    error: str | None
    variables: dict[str, Any]
    has_incident: bool


@dataclass(frozen=True)
class EventReceipt:
    id: str
    outcome: Literal["taken", "broadcast", "kept", "dropped", "duplicate", "unwanted"]


class Client:
    """A Sluice server. Any number of threads may share it.

    `url`, `token` and `ca`, a PEM file of the certificates to trust, default to SLUICE_URL, SLUICE_TOKEN and SLUICE_CA.
    A start or an event without an id is given one, and is sent again for `timeout` seconds while the server is away, so
    it takes effect once. What is refused, or not answered in time, raises a `RequestError`.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        token: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        timeout: float = 30,
    ) -> None:
        self._connection = Connection(
            url or _variable("SLUICE_URL") or "http://127.0.0.1:8080",
            _variable("SLUICE_TOKEN") if token is None else token.strip(),
            os.fspath(ca or _variable("SLUICE_CA")) or None,
            timeout,
        )

    def start(
        self,
        flow: str,
        variables: Mapping[str, object] | None = None,
        *,
        id: str | None = None,
        business_key: str | int | None = None,
    ) -> Instance:
        """Starts an instance or, if the flow has used the `id`, gives that one."""
        body = {"id": _or_new(id), "businessKey": business_key, "variables": dict(variables or {})}
        return _instance(self._persist(["flows", flow, "instances"], body))

    def instance(self, id: str) -> Instance:
        """Needs the role `viewer`."""
        return _instance(self._persist(["instances", id], None))

    def send(
        self,
        type: str,
        data: object = None,
        *,
        key: str | int | None = None,
        id: str | None = None,
        ttl: timedelta | None = None,
        instance: str | None = None,
        broadcast: bool = False,
    ) -> EventReceipt:
        """Offers an event to every flow, or sends it to one `instance`. A `broadcast` reaches every open wait."""
        kept_for = None if ttl is None else _json.duration(ttl)
        body = {"type": type, "key": key, "data": data, "id": _or_new(id), "ttl": kept_for, "broadcast": broadcast}
        receipt = self._persist(["events"] if instance is None else ["instances", instance, "events"], body)
        return EventReceipt(receipt["id"], receipt["outcome"])

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _persist(self, path: Sequence[str], body: object) -> Any:
        deadline = time.monotonic() + self._connection.timeout
        backoff = pauses()
        while True:
            try:
                return self._connection.request(path, body, self._connection.timeout)
            except RequestError as error:
                if error.code != UNAVAILABLE or time.monotonic() >= deadline:
                    raise
            time.sleep(next(backoff))


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _or_new(id: str | None) -> str:
    return str(uuid4()) if id is None else id


def _instance(shown: dict[str, Any]) -> Instance:
    return Instance(
        id=shown["id"],
        flow=shown["flow"],
        version=shown["version"],
        business_key=shown["businessKey"],
        state=shown["state"],
        error=shown["error"],
        variables=shown["variables"],
        has_incident=shown["hasIncident"],
    )
