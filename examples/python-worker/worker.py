"""Does the step `charge` of flows/payment.yaml, until SIGTERM or Ctrl-C."""

import logging
from decimal import Decimal

from sluice_client import BusinessError, Task, Worker

LIMIT = Decimal("1000.00")
FEE = Decimal("0.30")

worker = Worker(concurrency=8)


@worker.handler("charge")
def charge(task: Task) -> dict[str, object]:
    amount = task.input["amount"]
    if amount > LIMIT:
        raise BusinessError("declined", f"{amount} is over the limit of {LIMIT}")
    if task.is_cancelled():
        raise RuntimeError("The payment was withdrawn before the card was charged")
    # A provider that is given this key charges once, however often the task is handed out.
    logging.info("Charged %s to %s under the key %s", amount, task.input["card"], task.idempotency_key)
    return {"charged": amount + FEE}


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO)
    worker.run()
