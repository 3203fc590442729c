"""The tests need a server with TLS and an admin's token, named in SLUICE_URL, SLUICE_CA and SLUICE_TOKEN."""

import json
import os
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest
import urllib3
from sluice_client import Client

HTTP = urllib3.PoolManager(maxsize=32, ca_certs=os.environ["SLUICE_CA"])


def call(method, path, body=None):
    headers = {"Authorization": f"Bearer {os.environ['SLUICE_TOKEN']}"}
    return HTTP.request(method, os.environ["SLUICE_URL"] + path, body=body, headers=headers)


def api(path, body=None, method=None):
    response = call(method or ("GET" if body is None else "POST"), "/api/v1" + path, json.dumps(body or {}))
    assert response.status < 300, response.data
    return response.json()


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return found


def publish(step):
    key = f"py-{uuid4().hex[:12]}"
    step = {"topic": key, **step} if step["type"] == "external" else step
    api("/flows", {"key": key, "start": "a", "steps": {"a": {**step, "next": "z"}, "z": {"type": "end"}}})
    return key


class Proxy(ThreadingHTTPServer):
    """Passes requests on, unless `fate` says "bad gateway", "lose answer" or a status of their body."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Forward)
        self.bodies = []
        self.fate = lambda body: "pass"
        self.client = Client(f"http://127.0.0.1:{self.server_port}")


class Forward(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.bodies.append(body.decode())
        fate = self.server.fate(body.decode())
        if fate == "bad gateway":
            self.send_error(502)
            return
        if isinstance(fate, int):
            self.reply(fate, "application/problem+json", b'{"code": "other", "detail": "No"}')
            return
        answer = call("POST", self.path, body)
        if fate == "pass":
            self.reply(answer.status, answer.headers["Content-Type"], answer.data)

    def reply(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def proxy():
    with Proxy() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def client():
    with Client() as connected:
        yield connected


@pytest.fixture
def flow():
    """The key of a new flow, which is also the topic of its one step."""
    catch = {"no": {"error": "declined", "next": "z"}}
    return publish({"type": "external", "input": "= order", "retry": {"attempts": 1}, "catch": catch})
