import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from opentelemetry import trace
from simplejson import RawJSON

from . import _json
from ._connection import LOG, TRACE_HEADERS
from ._leases import WITHDRAWN
from ._task import BusinessError, Task

_TRACER = trace.get_tracer("sluice_client")
_LONGEST_MESSAGE = 4000
_MOST_ANSWERS = 1000
_MOST_BYTES = 256 << 10
# A fault of the server may pass, or be caused by this very answer.
_MOST_FAULTS = 5


@dataclass(eq=False)
class Answer:
    """How an attempt ended. It is written at once, so that a result without a JSON form fails only its own attempt."""

    task: Task
    json: str
    is_failure: bool = False
    goes_alone: bool = False
    """It was in a request that was refused as a whole, and may have been the reason."""
    faults: int = 0

    @classmethod
    def completed(cls, task: Task, result: object) -> Self:
        variables = _json.write({} if result is None else result)
        if not variables.startswith("{"):
            raise TypeError(f"A handler returns a dict, a dataclass or None, but this one a {type(result).__name__}")
        return cls(task, _json.write({**task._lease, "variables": RawJSON(variables)}))

    @classmethod
    def failed(cls, task: Task, message: str, error: str | None = None) -> Self:
        json = _json.write({**task._lease, "message": message[:_LONGEST_MESSAGE], "error": error})
        return cls(task, json, is_failure=error is None)

    def after(self, receipt: dict[str, Any]) -> "Answer | None":
        """What is still to be said of the task, given the server's receipt."""
        if receipt["status"] == 200:
            return None
        if receipt["status"] == 503:
            return self
        if receipt["status"] == 500 and self.faults < _MOST_FAULTS:
            self.faults += 1
            return self
        if receipt["status"] in WITHDRAWN or self.is_failure:
            LOG.info("The answer to task %s changed nothing: %s", self.task.id, receipt["detail"])
            return None
        LOG.warning("The answer to task %s was refused, so its attempt fails: %s", self.task.id, receipt["detail"])
        return Answer.failed(self.task, f"The worker's answer was refused: {receipt['detail']}")


def attempt(task: Task, handler: Callable[[Task], object]) -> Answer:
    """Runs a handler within a span of its instance's trace."""
    with _TRACER.start_as_current_span(
        f"attempt {task.step}",
        TRACE_HEADERS.extract(task._trace),
        trace.SpanKind.CONSUMER,
        {"sluice.flow": task.flow, "sluice.instance": task.instance_id, "sluice.attempt": task.attempt},
    ) as span:
        try:
            return Answer.completed(task, handler(task))
        except BusinessError as error:
            span.set_status(trace.StatusCode.ERROR)
            return Answer.failed(task, str(error), str(error.code))
        except BaseException as error:  # Even after sys.exit, the task needs its answer.
            span.set_status(trace.StatusCode.ERROR)
            LOG.warning(
                "Attempt %d of task %s on the topic %s failed", task.attempt, task.id, task.topic, exc_info=True
            )
            return Answer.failed(task, f"{type(error).__name__}: {error}")


class Outbox:
    """The answers that wait to be sent. A sender takes all that are there, so requests grow with the load."""

    def __init__(self) -> None:
        self._answers: deque[Answer] = deque()
        self._changed = threading.Condition()
        self._closed = False

    def add(self, answer: Answer) -> None:
        with self._changed:
            self._answers.append(answer)
            self._changed.notify()

    def take(self) -> list[Answer]:
        """Waits for some. Gives none once it is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._answers or self._closed)
            if self._closed:
                return []
            batch = [self._answers.popleft()]
            size = len(batch[0].json)
            while self._answers and not batch[0].goes_alone and len(batch) < _MOST_ANSWERS:
                size += len(self._answers[0].json)
                if self._answers[0].goes_alone or size > _MOST_BYTES:
                    break
                batch.append(self._answers.popleft())
            return batch

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
