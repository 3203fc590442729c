import threading
import time
from datetime import timedelta
from typing import Any

from . import _json
from ._connection import EXCHANGE, LOG, Connection, RequestError
from ._task import Task

WITHDRAWN = (404, 409)
"""The statuses which say that a step has gone on without an attempt."""

_MOST_AT_ONCE = 1000


class Leases:
    """Renews a worker's leases until their answers are in, and cancels the tasks that have lost theirs."""

    def __init__(self, connection: Connection, seconds: float) -> None:
        self.length = _json.duration(timedelta(seconds=seconds))
        self._connection = connection
        self._seconds = seconds
        self._lock = threading.Lock()
        self._renewed_at: dict[Task, float] = {}

    def hold(self, fetched: dict[str, Any]) -> Task:
        task = Task(fetched, self._renew)
        with self._lock:
            self._renewed_at[task] = time.monotonic()
        return task

    def drop(self, task: Task) -> None:
        with self._lock:
            self._renewed_at.pop(task, None)

    def cancel_older_than(self, seconds: float) -> None:
        for task in self._older_than(seconds):
            task.cancelled.set()

    def keep_renewing(self, ended: threading.Event) -> None:
        """Renews those that have used a third of their time, which leaves time for more tries."""
        while not ended.wait(self._seconds / 6):
            aging = self._older_than(self._seconds / 3)
            for first in range(0, len(aging), _MOST_AT_ONCE):
                self._renew(aging[first : first + _MOST_AT_ONCE])

    def _renew(self, tasks: list[Task]) -> None:
        sent_at = time.monotonic()
        request = {"extend": {"tasks": [task._lease for task in tasks], "lease": self.length}}
        try:
            receipts = self._connection.request(EXCHANGE, request, self._seconds / 3)["extended"]
        except RequestError as error:
            LOG.debug("%d leases could not be renewed: %s", len(tasks), error)
        else:
            with self._lock:
                for task, receipt in zip(tasks, receipts, strict=True):
                    if receipt["status"] == 200 and task in self._renewed_at:
                        self._renewed_at[task] = sent_at
                    elif receipt["status"] in WITHDRAWN:
                        self._renewed_at.pop(task, None)
                        task.cancelled.set()
        self.cancel_older_than(self._seconds)

    def _older_than(self, seconds: float) -> list[Task]:
        with self._lock:
            return [task for task, renewed_at in self._renewed_at.items() if time.monotonic() - renewed_at >= seconds]
