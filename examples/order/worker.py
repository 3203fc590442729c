"""A pretend warehouse, payment provider and carrier for flows/order.yaml, until Ctrl-C."""

import logging
import threading
import time

from sluice_client import BusinessError, Task, Worker

CARD_LIMIT = 5000
SECONDS_TO_CHARGE = 10

worker = Worker(concurrency=8)

# What stands under each idempotency key, or None once the key is void. A real provider stores this.
ledger: dict[str, str | None] = {}
lock = threading.Lock()


def once(task: Task, deed: str) -> None:
    """Does it unless its key has been used or voided."""
    with lock:
        if task.idempotency_key not in ledger:
            ledger[task.idempotency_key] = deed
            logging.info("%s: %s", task.business_key, deed)
        elif ledger[task.idempotency_key] is None:
            raise RuntimeError("The call has come after its undo")


@worker.handler("reserve")
def reserve(task: Task) -> None:
    once(task, f"reserved {task.input['parcel']}")


@worker.handler("charge")
def charge(task: Task) -> dict[str, object]:
    if task.input["amount"] > CARD_LIMIT:
        raise BusinessError("declined", f"The card's limit is {CARD_LIMIT}")
    # Long enough to cancel meanwhile.
    time.sleep(SECONDS_TO_CHARGE)
    once(task, f"charged {task.input['amount']}")
    return {"reference": task.idempotency_key}


@worker.handler("ship")
def ship(task: Task) -> None:
    once(task, f"shipped {task.input['parcel']}")


@worker.handler("release")
@worker.handler("refund")
@worker.handler("recall")
def void(task: Task) -> None:
    """Takes back what was done under the key, and refuses the key from now on."""
    with lock:
        deed = ledger.get(task.input["key"])
        ledger[task.input["key"]] = None
    logging.info("%s: took back %s", task.business_key, repr(deed) if deed else "nothing")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    worker.run()
