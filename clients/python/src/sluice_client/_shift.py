import threading
from collections.abc import Callable, Mapping
from typing import Any

from simplejson import RawJSON

from ._answers import Answer, Outbox, attempt
from ._connection import EXCHANGE, LOG, UNAVAILABLE, Connection, RequestError, pauses
from ._leases import Leases
from ._slots import Slots
from ._task import Task

# A poll is never cut off, since tasks might be on their way. So this is what an idle worker takes to stop.
_POLL_SECONDS = 2
# One request gathers answers while the other is under way.
_SENDERS = 2


class Shift:
    """A worker from its start to its end.

    A long poll fills the slots that are free. A busy slot is filled again by the request that carries its answer.
    """

    def __init__(
        self,
        connection: Connection,
        handlers: Mapping[str, Callable[[Task], object]],
        name: str,
        concurrency: int,
        lease: float,
    ) -> None:
        self.failure: Exception | None = None
        self._connection = connection
        self._handlers = handlers
        self._leases = Leases(connection, lease)
        self._fetch = {"topics": list(handlers), "worker": name, "lease": self._leases.length}
        self._slots = Slots(concurrency)
        self._outbox = Outbox()
        self._ended = threading.Event()

    def run(self, grace: float) -> None:
        self._spawn(self._keep_polling)
        self._spawn(self._leases.keep_renewing, self._ended)
        for _ in range(_SENDERS):
            self._spawn(self._keep_sending)
        if not self._slots.drain(grace):
            LOG.warning("The worker's time to stop is up. The leases of unanswered tasks are left to expire")
        self._ended.set()
        self._outbox.close()
        self._leases.cancel_older_than(0)

    def stop(self) -> None:
        self._slots.close()

    def _spawn(self, work: Callable[..., None], *arguments: object) -> None:
        def guarded() -> None:
            try:
                work(*arguments)
            except Exception as error:
                self._fail(error)

        # A daemon, so that a handler which hangs does not keep the process beyond the worker's grace.
        threading.Thread(target=guarded, name="sluice-worker", daemon=True).start()

    def _fail(self, error: Exception) -> None:
        if self.failure is None:
            self.failure = error
            LOG.error("The worker stops: %s", error)
        self.stop()

    def _keep_polling(self) -> None:
        backoff = pauses()
        takes_answers = False
        while room := self._slots.take_free():
            request = {**self._fetch, "max": room, "wait": f"{_POLL_SECONDS}s"}
            try:
                if not takes_answers:
                    # A server of release 0.1.0 would hand out tasks, and then not take their answers.
                    self._connection.request(EXCHANGE, {}, self._connection.timeout)
                    takes_answers = True
                page = self._connection.request(("tasks", "fetch"), request, _POLL_SECONDS + self._connection.timeout)
            except RequestError as error:
                if error.code != UNAVAILABLE and error.status < 500:
                    self._fail(error)
                self._slots.release(room)
                self._ended.wait(next(backoff))
            else:
                self._begin(page["items"], room)
                backoff = pauses()

    def _begin(self, tasks: list[dict[str, Any]], room: int) -> None:
        self._slots.release(room - len(tasks))
        if not self._ended.is_set():
            for fetched in tasks:
                self._spawn(self._work, self._leases.hold(fetched))

    def _work(self, task: Task) -> None:
        self._outbox.add(attempt(task, self._handlers[task.topic]))

    def _keep_sending(self) -> None:
        backoff = pauses()
        while batch := self._outbox.take():
            try:
                again, must_wait = self._send(batch)
            except RequestError as error:
                self._fail(error)
                for answer in batch:
                    self._leases.drop(answer.task)
                self._slots.release(len(batch))
                continue
            for answer in again:
                self._outbox.add(answer)
            if must_wait:
                self._ended.wait(next(backoff))
            else:
                backoff = pauses()

    def _send(self, batch: list[Answer]) -> tuple[list[Answer], bool]:
        """Gives what is still to be sent, and whether that is because the server or its store is away."""
        room = self._slots.in_place_of(len(batch))
        request = {
            "answers": [RawJSON(answer.json) for answer in batch],
            "fetch": {**self._fetch, "max": room} if room > 0 else None,
        }
        try:
            exchanged = self._connection.request(EXCHANGE, request, self._connection.timeout)
        except RequestError as error:
            if error.code == UNAVAILABLE:
                return batch, True
            if error.status not in (400, 413, 500):
                raise
            if len(batch) > 1:
                for answer in batch:
                    answer.goes_alone = True
                return batch, False
            exchanged = {"answers": [{"status": error.status, "detail": error.detail}], "items": []}
        again = []
        for answer, receipt in zip(batch, exchanged["answers"], strict=True):
            if following := answer.after(receipt):
                again.append(following)
            else:
                self._leases.drop(answer.task)
        self._begin(exchanged["items"], len(batch) - len(again))
        return again, any(answer in batch for answer in again)
