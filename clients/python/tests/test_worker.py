import asyncio
import queue
import sys
import threading
from dataclasses import dataclass
from decimal import Decimal

import pytest
from conftest import api, until
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from sluice_client import BusinessError, Client, RequestError, Worker

trace.set_tracer_provider(TracerProvider())


@dataclass
class Payment:
    total: Decimal
    account: int


class Waiting:
    """A worker with one slot, whose handler waits to be released."""

    def __init__(self, client, topic, **settings):
        begun = queue.Queue()
        self.released = threading.Event()
        self.worker = Worker(client, concurrency=1, **settings)

        @self.worker.handler(topic)
        def handle(task):
            begun.put(task)
            self.released.wait(60)
            return {"attempt": task.attempt}

        self.worker.start()
        self.task = begun.get(timeout=60)

    def finish(self):
        self.worker.stop()
        self.released.set()
        self.worker.join()


def history(id):
    return [event["type"] for event in api(f"/instances/{id}/history")["items"]]


def incident(id):
    return until(lambda: api(f"/incidents?instance={id}")["items"])[0]["message"]


def decline(task):
    raise BusinessError("declined")


async def double(task):
    await asyncio.sleep(0)
    return Payment(task.variables["total"] * 2, task.variables["account"])


def test_each_way_of_ending_reaches_its_own_instance(client, flow):
    failures = {
        "KeyError: 'missing'": lambda task: task.variables["missing"],
        "SystemExit: 3": lambda task: sys.exit(3),
        "a dict, a dataclass or None": lambda task: "paid",
        "set has no JSON form": lambda task: {"tags": {1}},
        "VARIABLE_BYTES": lambda task: {"text": "x" * (2 << 20)},
        "refused: The JSON is past a limit": lambda task: {"number": 10**2000},
    }
    ways = {"declines": decline, "doubles": double, **failures}
    paid = {"total": Decimal("250.00"), "account": 12345678901234567890123}
    ids = {way: client.start(flow, {"order": way, **paid}).id for way in ways}
    together = threading.Barrier(len(ways))
    worker = Worker(client, concurrency=len(ways))

    @worker.handler(flow)
    def handle(task):
        worker.stop()
        together.wait(60)
        return ways[task.input](task)

    until(lambda: len(api(f"/tasks?flow={flow}")["items"]) == len(ways))
    worker.start().join()

    doubled = client.instance(ids["doubles"]).variables
    assert (str(doubled["total"]), doubled["account"]) == ("500.00", paid["account"])
    assert "error.caught" in history(ids["declines"])
    for message in failures:
        assert message in incident(ids[message])


def test_answers_and_the_next_tasks_share_requests_within_the_concurrency(client, proxy, flow):
    for order in range(40):
        client.start(flow, {"order": order})
    worker = Worker(proxy.client, concurrency=8)
    slots = threading.Semaphore(8)
    together = threading.Barrier(8)
    done = []

    @worker.handler(flow)
    def handle(task):
        assert slots.acquire(blocking=False)
        together.wait(60)
        slots.release()
        done.append(task.input)
        if len(done) == 40:
            worker.stop()

    worker.start().join()

    assert sorted(done) == list(range(40))
    assert len(api(f"/instances?flow={flow}&state=completed")["items"]) == 40
    assert any(body.count('"variables"') > 1 and '"max"' in body for body in proxy.bodies)


def test_an_answer_outlasts_a_server_that_is_away_and_a_lost_receipt_and_stopping_waits_for_it(client, proxy, flow):
    first = client.start(flow, {"order": 1})
    waiting = Waiting(proxy.client, flow)
    second = client.start(flow, {"order": 2})
    fates = ["bad gateway", 405, 500, "lose answer", "pass"]
    proxy.fate = lambda body: fates.pop(0)

    waiting.finish()

    assert fates == []
    assert "instance.finished" in history(first.id)
    assert "attempt.failed" not in history(first.id)
    assert api(f"/tasks?instance={second.id}")["items"][0]["worker"] is None


def test_a_lease_renews_itself_until_the_task_is_withdrawn_and_the_answer_is_still_sent(client, proxy, flow):
    started = client.start(flow, {"order": 1})
    waiting = Waiting(proxy.client, flow, lease=3)

    # Each renewal comes at least a third of the lease after the last.
    until(lambda: sum("extend" in body for body in proxy.bodies) >= 3)
    assert not waiting.task.is_cancelled()
    api(f"/instances/{started.id}/cancel", {})
    assert waiting.task.cancelled.wait(60)
    waiting.finish()

    assert "attempt.late" in history(started.id)


def test_a_handler_is_told_when_its_lease_has_run_out_unheard(client, proxy, flow):
    client.start(flow, {"order": 1})
    waiting = Waiting(proxy.client, flow, lease=1, grace=0)
    proxy.fate = lambda body: "bad gateway"

    assert waiting.task.cancelled.wait(60)
    waiting.finish()


def test_stopping_gives_up_on_a_handler_after_its_grace_and_tells_it(client, flow):
    client.start(flow, {"order": 1})
    waiting = Waiting(client, flow, grace=0)

    waiting.worker.stop()
    waiting.worker.join()

    assert waiting.task.is_cancelled()
    waiting.released.set()


def test_no_task_is_fetched_from_a_server_that_could_not_take_its_answer(proxy):
    proxy.fate = lambda body: 405
    worker = Worker(proxy.client)
    worker.handler("any")(decline)

    with worker:
        until(lambda: len(proxy.bodies) >= 2)

    assert set(proxy.bodies) == {"{}"}


def test_a_worker_whose_token_is_not_known_ends_with_the_reason(flow):
    worker = Worker(Client(token="unknown"))
    worker.handler(flow)(decline)

    with pytest.raises(RequestError, match="unauthorized"):
        worker.run()


def test_an_attempt_continues_the_trace_of_the_start(client, flow):
    with trace.get_tracer("shop").start_as_current_span("checkout") as checkout:
        client.start(flow, {"order": 1})
    worker = Worker(client)
    spans = []

    @worker.handler(flow)
    async def handle(task):
        spans.append(trace.get_current_span())
        worker.stop()

    worker.start().join()

    assert [(span.name, span.context.trace_id) for span in spans] == [("attempt a", checkout.context.trace_id)]
