import threading


class Slots:
    """Room for tasks. One is taken before a task is asked for, and until its answer is in."""

    def __init__(self, count: int) -> None:
        self._all = count
        # Below zero while answers wait for another try whose slots have gone to new tasks.
        self._free = count
        self._closed = False
        self._changed = threading.Condition()

    def take_free(self) -> int:
        """Waits for some, and gives how many. Gives 0 once it is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._free > 0 or self._closed)
            taken = 0 if self._closed else self._free
            self._free -= taken
            return taken

    def in_place_of(self, answers: int) -> int:
        """How many tasks may be asked for in the place of so many that are being answered."""
        with self._changed:
            return 0 if self._closed else answers + min(self._free, 0)

    def release(self, count: int) -> None:
        with self._changed:
            self._free += count
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def drain(self, grace: float) -> bool:
        """Waits to be closed, and then for at most `grace` seconds for all to be free. Gives whether they are."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed)
            return self._changed.wait_for(lambda: self._free == self._all, grace)
