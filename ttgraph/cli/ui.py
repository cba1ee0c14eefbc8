"""`ttgraph ui`."""

import getpass
import os
import signal
import sys
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ttgraph.cli import options
from ttgraph.cli.display import note
from ttgraph.errors import InputError

PASSWORD_VARIABLE = "TTGRAPH_UI_PASSWORD"
MIN_PASSWORD_CHARACTERS = 8


def ui(
    data: options.Data = None,
    semantics: options.Semantics = None,
    model: options.Model = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help=f"Any but loopback needs a password: set {PASSWORD_VARIABLE}, or type it.",
        ),
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(metavar="NUMBER", min=0, max=65535, help="0 takes any free one.")
    ] = 7860,
    as_of: options.AsOf = None,
    source: options.Source = None,
    user: options.User = None,
    home: options.Home = None,
    config: options.Config = None,
    log: options.Log = None,
) -> None:
    """Serve a web page with chat, reports and an inspector."""
    if find_spec("gradio") is None:
        raise InputError("The page needs Gradio.", "Install it with `pip install 'ttgraph[ui]'`.")
    from ttgraph.ui.address import is_loopback, listen, url_of

    password = _password(needed=not is_loopback(host))
    given = options.settings_given(data, semantics, model, home, config)
    # Leaving by an exception lets Gradio's folder be deleted.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listen(host, port) as listener, TemporaryDirectory(prefix="ttgraph-ui-") as folder:
        # Gradio reads its variables as it is imported, and some of them open routes or servers.
        for name in [name for name in os.environ if name.startswith("GRADIO_")]:
            del os.environ[name]
        os.environ.update(GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=folder)
        with options.open_agent(given) as agent:
            from ttgraph.ui.server import serve
            from ttgraph.ui.site import Site

            def ready() -> None:
                print(url_of(listener), flush=True)
                note("Open that address in a browser. Ctrl-C stops the page.")
                if password:
                    note("Sign in with your own name and the password. HTTP is not encrypted.")

            site = Site(agent, user=user, source=source, as_of=as_of)
            serve(site, listener, password, ready)


def _password(*, needed: bool) -> str | None:
    # Taken out of the environment, so that no tool's process inherits it.
    password = os.environ.pop(PASSWORD_VARIABLE, "")
    if needed and not password and sys.stdin.isatty():
        password = getpass.getpass("Choose a password for the page: ")
    if needed and not password:
        raise InputError(
            "An address other than loopback needs a password.",
            f"Set {PASSWORD_VARIABLE}, or leave out --host.",
        )
    if 0 < len(password) < MIN_PASSWORD_CHARACTERS:
        raise InputError(
            "The page's password is too short.",
            f"Give it at least {MIN_PASSWORD_CHARACTERS} characters.",
        )
    return password or None
