"""Workers, starts and events for a Sluice server."""

from ._client import Client, EventReceipt, Instance
from ._connection import RequestError
from ._task import BusinessError, Task
from ._worker import Worker

__all__ = ["BusinessError", "Client", "EventReceipt", "Instance", "RequestError", "Task", "Worker"]
