import asyncio
import contextlib
import inspect
import os
import signal
import socket
import threading
from collections.abc import Callable
from typing import Self, TypeVar

from ._client import Client
from ._shift import Shift
from ._task import Task

Handler = TypeVar("Handler", bound=Callable[[Task], object])


class Worker:
    """Does the `external` steps of some topics. It renews its leases, and outlasts a server that is away.

    It has up to `concurrency` tasks at once. If it dies, they stay with it for `lease` seconds; a handler may take
    longer than that. Stopping waits `grace` seconds for handlers and their answers. History calls it by its `name`.
    """

    def __init__(
        self,
        client: Client | None = None,
        *,
        name: str | None = None,
        concurrency: int = 16,
        lease: float = 30,
        grace: float = 30,
    ) -> None:
        if not 1 <= concurrency <= 1000:
            raise ValueError(f"The concurrency must be from 1 to 1000, but is {concurrency}")
        if lease < 1:
            raise ValueError(f"The lease must be at least a second, but is {lease}")
        self._client = client or Client()
        self._name = name or f"{os.getpid()}@{socket.gethostname()}"
        self._concurrency = concurrency
        self._lease = lease
        self._grace = grace
        self._handlers: dict[str, Callable[[Task], object]] = {}
        self._running: tuple[Shift, threading.Thread] | None = None

    def handler(self, topic: str) -> Callable[[Handler], Handler]:
        """Makes a function the handler of a topic.

        It is given a `Task`, and returns the variables to complete with: a dict, a dataclass or None. A `BusinessError`
        goes to the step's catches, and anything else raised is a failed attempt. A plain function runs on a thread of
        its own, and `async` ones share the worker's event loop.
        """

        def register(function: Handler) -> Handler:
            if self._running:
                raise RuntimeError("The worker has started, and takes no more handlers")
            if topic in self._handlers:
                raise ValueError(f"The topic {topic} has a handler already")
            self._handlers[topic] = function
            return function

        return register

    def run(self) -> None:
        """Works until SIGTERM or Ctrl-C, and then stops gracefully. A second signal does what it did before."""

        def restore() -> None:
            for number, handler in earlier.items():
                signal.signal(number, handler)

        def on_signal(*_: object) -> None:
            restore()
            self.stop()

        earlier = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            for number in earlier:
                signal.signal(number, on_signal)
            self.start().join()
        finally:
            restore()

    def start(self) -> Self:
        """Works in the background."""
        if self._running or not self._handlers:
            raise RuntimeError("A worker needs a handler, and starts once")
        loop = asyncio.new_event_loop()
        handlers = {topic: _blocking(function, loop) for topic, function in self._handlers.items()}
        shift = Shift(self._client._connection, handlers, self._name, self._concurrency, self._lease)

        def work() -> None:
            shift.run(self._grace)
            loop.call_soon_threadsafe(loop.stop)

        def serve_loop() -> None:
            while not loop.is_closed():
                # A handler's sys.exit fails its attempt, and must not end the loop of the others.
                with contextlib.suppress(SystemExit):
                    loop.run_forever()
                    loop.close()

        thread = threading.Thread(target=work, name="sluice-worker", daemon=True)
        self._running = shift, thread
        threading.Thread(target=serve_loop, name="sluice-async", daemon=True).start()
        thread.start()
        return self

    def stop(self) -> None:
        """Asks for no more tasks. `join` then waits until those that it has are answered."""
        if self._running:
            self._running[0].stop()

    def join(self) -> None:
        """Waits until it has ended. Raises a `RequestError` if that was because the server refused it."""
        if self._running:
            shift, thread = self._running
            thread.join()
            if shift.failure:
                raise shift.failure

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.join()


def _blocking(handler: Callable[[Task], object], loop: asyncio.AbstractEventLoop) -> Callable[[Task], object]:
    def call(task: Task) -> object:
        result = handler(task)
        return asyncio.run_coroutine_threadsafe(result, loop).result() if inspect.iscoroutine(result) else result

    return call
