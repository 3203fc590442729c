import threading
from collections.abc import Callable
from typing import Any


class BusinessError(Exception):
    """Raised by a handler for an outcome that retrying will not change. The step's catches get its `code`."""

    def __init__(self, code: str, message: str | None = None) -> None:
        super().__init__(message or code)
        self.code = code


class Task:
    """One attempt at an `external` step."""

    def __init__(self, fetched: dict[str, Any], renew: Callable[[list["Task"]], None]) -> None:
        self.id: str = fetched["id"]
        self.topic: str = fetched["topic"]
        self.instance_id: str = fetched["instanceId"]
        self.flow: str = fetched["flow"]
        self.step: str = fetched["step"]
        self.business_key: str | None = fetched["businessKey"]
        self.attempt: int = fetched["attempt"]
        self.idempotency_key: str = fetched["idempotencyKey"]
        """The same for every attempt of this visit of the step. Pass it on to what the handler calls."""
        self.input: Any = fetched["input"]
        self.variables: dict[str, Any] = fetched["variables"]
        self.cancelled = threading.Event()
        """Set once the worker has learnt that the step has gone on without this attempt."""
        self._lease = {"id": self.id, "token": fetched["token"]}
        self._trace = {name.lower(): fetched[name] for name in ("traceParent", "traceState") if fetched[name]}
        self._renew = renew

    def is_cancelled(self) -> bool:
        """Whether the step has gone on without this attempt.

        Each call asks the server, so ask just before what cannot be taken back. A handler that gives up should raise:
        to return says that the work is done.
        """
        if not self.cancelled.is_set():
            self._renew([self])
        return self.cancelled.is_set()
