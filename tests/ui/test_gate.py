"""Who may come in."""

import time

import pytest

pytest.importorskip("starlette")

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.testclient import TestClient

from ttgraph.ui.gate import MAX_EVENT_BYTES, Gate

PASSWORD = "correct: 马"


async def echo(scope, receive, send):
    request = Request(scope, receive)
    seen = {"name": request.state.name, "browser": request.state.browser}
    await JSONResponse(seen | {"body": (await request.body()).decode()})(scope, receive, send)


def client(password=None):
    return TestClient(Gate(echo, password, 7860), base_url="http://localhost:7860")


def test_a_browser_is_known_again_and_told_from_another():
    one, other = client(), client()
    first = one.get("/")
    assert "HttpOnly" in first.headers["set-cookie"]
    assert "default-src 'self'" in first.headers["content-security-policy"]
    assert one.get("/config").json()["browser"] == first.json()["browser"]
    assert other.get("/").json()["browser"] != first.json()["browser"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"host": "127.0.0.1:7860"}, 200),
        ({"host": "[::1]:7860"}, 200),
        ({"origin": "http://localhost:7860"}, 200),
        ({"host": "rebound.example:7860"}, 403),
        ({"host": "localhost.example"}, 403),
        ({"host": "[broken"}, 403),
        ({"origin": "http://localhost:8000"}, 403),
        ({"origin": "null"}, 403),
    ],
)
def test_with_no_password_only_this_machines_own_page_is_let_in(headers, status):
    assert client().get("/config", headers=headers).status_code == status


def test_a_password_guards_every_route_and_names_the_user():
    guarded = client(PASSWORD)
    for route in ("/", "/config", "/assets/a.js", "/outputs/a", "/upload", "/gradio_api/file=a"):
        assert guarded.get(route).status_code == 401
    assert guarded.get("/", headers={"authorization": "Basic \xe9!".encode()}).status_code == 401
    assert guarded.get("/", auth=(" ", PASSWORD)).status_code == 401
    signed = guarded.get("/", auth=("李娜", PASSWORD), headers={"host": "reports.example"})
    assert signed.json()["name"] == "李娜"


def test_a_wrong_password_is_refused_slowly():
    started = time.monotonic()
    assert client(PASSWORD).get("/", auth=("ana", "correct")).status_code == 401
    assert time.monotonic() - started >= 0.9


def test_an_event_of_texts_arrives_whole():
    event = '{"data": ["a", null, [".pdf"]]}'
    assert client().post("/gradio_api/queue/join", content=event).json()["body"] == event


@pytest.mark.parametrize(
    "event",
    [
        *("", "[]", '{"data": 1}', '{"data": {"path": "a"}}', '{"data": [[{"path": "a"}]]}'),
        pytest.param("[" * 100_000, id="deep"),
        pytest.param(f'{{"data": ["{"a" * MAX_EVENT_BYTES}"]}}', id="long"),
    ],
)
def test_any_other_event_is_refused(event):
    assert client().post("/gradio_api/queue/join", content=event).status_code == 400
