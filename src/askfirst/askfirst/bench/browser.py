"""Headless Chromium and a simulated stack with its console, for the console's benchmark and tests."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from askfirst.simulation import Simulation, simulation
from askfirst.stack import CONSOLE, NODES, RECORDER
from askfirst.trial_runs import untaught
from askfirst_console.tokens import load_tokens
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.ports import free_port

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    if not CHROMIUM:
        raise AskfirstError(Code.UNAVAILABLE, "This needs chromium on the PATH; install it.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


@contextlib.contextmanager
def served(logs: Path, speed: float = 1.0, frame_rate_hz: float = 2.0) -> Iterator[tuple[Simulation, str]]:
    """The whole stack, and the operator's link to it."""
    port, episodes = free_port(), {"episodes": str(logs / "episodes")}
    parameters = {CONSOLE.name: {"port": str(port), **episodes}, RECORDER.name: episodes, **untaught(logs)}
    link, nodes = f"http://127.0.0.1:{port}/#token={load_tokens().token}", (*NODES, CONSOLE, RECORDER)
    with simulation(logs, speed, frame_rate_hz, parameters=parameters, nodes=nodes) as cell:
        yield cell, link
