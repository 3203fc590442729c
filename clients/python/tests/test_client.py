from datetime import timedelta
from decimal import Decimal

import pytest
from conftest import api, publish, until
from sluice_client import Client, RequestError


def test_a_start_and_an_event_take_effect_once_though_their_answers_are_lost(client, proxy):
    flow = publish({"type": "receive", "event": "py.paid", "result": "payment"})
    proxy.fate = lambda body: "lose answer" if proxy.bodies.count(body) == 1 else "pass"

    started = proxy.client.start(flow, business_key=42)
    proxy.client.send("py.paid", Decimal("9.90"), instance=started.id)

    assert [instance["businessKey"] for instance in api(f"/instances?flow={flow}")["items"]] == ["42"]
    until(lambda: client.instance(started.id).state == "completed")
    assert str(client.instance(started.id).variables["payment"]) == "9.90"


def test_a_broadcast_reaches_all_who_wait(client):
    flow = publish({"type": "receive", "event": "py.recall"})
    ids = [client.start(flow, business_key=key).id for key in "ab"]
    until(lambda: all(api(f"/instances/{id}")["waits"] for id in ids))

    assert client.send("py.recall", broadcast=True).outcome == "broadcast"
    until(lambda: all(client.instance(id).state == "completed" for id in ids))


def test_an_id_stays_one_part_of_the_address(client, flow):
    assert client.instance(client.start(flow, {"order": 1}, id=f"{flow}/é ?#%").id).id == f"{flow}/é ?#%"
    with pytest.raises(ValueError, match="cannot be empty"):
        client.send("py.paid", instance="..")


def test_a_refusal_has_the_servers_code(client):
    assert client.send("py.unknown", key="k", ttl=timedelta(minutes=1)).outcome == "unwanted"
    with pytest.raises(RequestError, match="no flow") as refusal:
        client.start("py-none")
    assert (refusal.value.status, refusal.value.code) == (404, "not-found")


def test_a_server_whose_certificate_is_not_trusted_gets_no_request(monkeypatch):
    monkeypatch.delenv("SLUICE_CA")
    with pytest.raises(RequestError, match="CERTIFICATE_VERIFY_FAILED"):
        Client(timeout=1).start("py-none")


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"url": "localhost:8080"}, "must be like"), ({"token": '"abc"'}, "quotes"), ({"ca": "none.pem"}, "none.pem")],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        Client(**settings)
