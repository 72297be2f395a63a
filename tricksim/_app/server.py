"""Starts the app's server, and says where to find it."""

import contextlib
import ipaddress
import logging
import mimetypes
import pathlib
import socket
import sys
import threading
import webbrowser

import filelock
import platformdirs
import psutil
import segno
from waitress.server import create_server

from simcore.errors import InputError
from simcore.files import read_path, writing
from simcore.text import parse_count
from tricksim._app import limits
from tricksim._app.guard import Guard
from tricksim._app.routes import make_site
from tricksim._app.work import Preparations, Studies
from tricksim._options import Count, Path

_LOOPBACK, _EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"
_THREADS = 8
# A tap waits for Python's lock at each step, while a hint or a review runs in another thread.
_SECONDS_BETWEEN_THREADS = 0.001


def serve(port: Count, opens_browser: bool, data: Path | None, lan: bool) -> None:
    folder = platformdirs.user_data_path("tricksim") if data is None else read_path(data, "--data")
    number, on_lan = parse_count(port, "--port", 65_535, least=0), lan_addresses() if lan else []
    with contextlib.ExitStack() as stack:
        stack.enter_context(_claimed(folder := folder.absolute()))
        listener = stack.enter_context(_listener(_EVERY_INTERFACE if lan else _LOOPBACK, number))
        guard = Guard((_LOOPBACK, "localhost", *on_lan), listener.getsockname()[1])
        studies = stack.enter_context(contextlib.closing(Studies(folder)))
        preparations = stack.enter_context(contextlib.closing(Preparations(folder)))
        code = segno.make(guard.address(on_lan[0])) if lan else None
        phone = code.svg_data_uri(scale=6, light="white") if code else ""
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text
        server = create_server(
            make_site(folder, guard, studies, preparations, phone),
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=4 * limits.UPLOAD_BYTES,
            ident="tricksim",
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        sys.setswitchinterval(_SECONDS_BETWEEN_THREADS)
        print(guard.address(_LOOPBACK), flush=True)
        print(f"Rules and games are kept in {folder}. Ctrl-C stops the app.", flush=True)
        if code:
            print("On a phone in this network, open:", *map(guard.address, on_lan), sep="\n")
            code.terminal(compact=True)
            print("Anyone with that address can use the app, and it is not encrypted.", flush=True)
        preparations.prepare_every_game()
        if opens_browser:  # a browser in the terminal would not return
            threading.Thread(
                target=webbrowser.open, args=[guard.address(_LOOPBACK)], daemon=True
            ).start()
        server.run()


def lan_addresses() -> list[str]:
    """Return this computer's addresses in private networks. Those of home routers come first."""
    every = (n for own in psutil.net_if_addrs().values() for n in own if n.family == socket.AF_INET)
    found = [ipaddress.ip_address(each.address) for each in every]
    private = [str(n) for n in found if n.is_private and not (n.is_loopback or n.is_link_local)]
    if not private:
        raise InputError("--lan needs a local network, and this computer is in none; leave it out")
    return sorted(private, key=lambda address: not address.startswith("192.168."))


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port))
    except OSError:
        raise InputError(
            f"port {port} is taken or forbidden; add --port 0 for any free one"
        ) from None


def _claimed(folder: pathlib.Path) -> contextlib.AbstractContextManager[object]:
    """Two apps with one folder would write over each other's moves."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        return filelock.FileLock(folder / ".lock").acquire(timeout=0)
    except filelock.Timeout:
        raise InputError(
            f"another app is using {folder}; stop it, or give another --data"
        ) from None
