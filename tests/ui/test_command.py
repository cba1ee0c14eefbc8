"""What `ttgraph ui` refuses before it serves."""

import os
import socket
import sys

import pytest

from ttgraph.cli import ui as command
from ttgraph.errors import InputError
from ttgraph.ui.address import is_loopback, listen


def test_without_gradio_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gradio", None)
    with pytest.raises(InputError, match=r"pip install 'ttgraph\[ui\]'"):
        command.ui()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
def test_another_address_needs_a_password(host, monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: name)
    assert not is_loopback(host)
    with pytest.raises(InputError, match="TTGRAPH_UI_PASSWORD"):
        command.ui(host=host)


def test_a_short_password_is_refused_and_never_repeated(monkeypatch):
    monkeypatch.setattr(command, "find_spec", lambda name: name)
    monkeypatch.setenv("TTGRAPH_UI_PASSWORD", "s3cret")
    with pytest.raises(InputError, match="too short") as refused:
        command.ui()
    assert "s3cret" not in str(refused.value)
    assert "TTGRAPH_UI_PASSWORD" not in os.environ


def test_a_port_that_is_taken_is_explained():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(InputError, match="another --port"),
    ):
        listen("127.0.0.1", taken.getsockname()[1])
