"""A stack from `up`, timed through the command, ROS and the console, with 4 objects and with 40."""

import contextlib
import itertools
import os
import secrets
import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import requests
import yaml

from askfirst.bench.kept import Figures
from askfirst.bench.meters import COMMAND, command_cost, median_ms, memory_gb
from askfirst.dialogue import Operator
from askfirst.report import progress
from askfirst.ros.client import connected
from askfirst.ros.timed_calls import service_calls
from askfirst.running import CONSOLE_VARIABLE, environment, joined
from askfirst_console.api.app import PREFIX
from askfirst_console.tokens import load_tokens
from askfirst_core.episodes.library import Library
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import load_robot
from askfirst_sim.colors import PAINTS

SIZES = {"": 1, "_10x": 10}
INSTRUCTION = "put the red block on the blue block"
_OBJECTS, _EPISODES = 4, 20


def names(count: int) -> list[str]:
    """All different, and the first two are those of INSTRUCTION."""
    every = [f"{color} {kind}" for kind in ("ball", "block", "can", "battery") for color in PAINTS]
    return list(dict.fromkeys(["red block", "blue block", *every]))[:count]


def data_home(out: Path, suffix: str) -> dict[str, str]:
    """Apart from the user's own data, and from any stack that they have up. No real domain is so high."""
    return {"XDG_DATA_HOME": str(out / f"data{suffix}"), "ROS_DOMAIN_ID": "1000"}


def figures(seed: int, out: Path) -> Figures:
    found: Figures = {}
    for suffix, scale in SIZES.items():
        shutil.rmtree(out / f"data{suffix}", ignore_errors=True)
        with (
            environment(os.environ | data_home(out, suffix)),
            _up(scale * _OBJECTS, out) as (ready_s, process),
        ):
            part = (
                {"up_ready_s": ready_s}
                | _clients(scale, out / "task.mcap")
                | {"stack_gb": memory_gb(process, itself=True)}
            )
        found |= {f"{name}{suffix}": value for name, value in part.items()}
    return found


@contextlib.contextmanager
def _up(count: int, out: Path) -> Iterator[tuple[float, psutil.Process]]:
    spots = itertools.product(
        (0.5, 0.41, 0.59, 0.32, 0.68), (0.0, 0.18, -0.18, 0.27, -0.27, 0.09, -0.09, 0.35)
    )
    objects = [
        {"name": name, "color": name.split()[0], "model": name.split()[1], "xy": list(xy)}
        for name, xy in zip(names(count), spots, strict=False)
    ]
    (scene := out / "scene.yaml").write_text(yaml.safe_dump({"objects": objects}))
    started = time.perf_counter()
    with subprocess.Popen(
        [*COMMAND, "up", "--scene", scene, "--out", out], stdout=subprocess.PIPE, text=True
    ) as up:
        try:
            if not (up.stdout and up.stdout.readline().strip() == "ready"):
                raise AskfirstError(Code.UNAVAILABLE, f"The stack did not come up; see {out / 'logs'}.")
            yield time.perf_counter() - started, psutil.Process(up.pid)
        finally:
            up.terminate()
            up.communicate()


def _clients(scale: int, episode: Path) -> Figures:
    """The smaller table's task is also carried out, and its `episode` stands for all that a lab has."""
    shell, found, said = dict(os.environ), {}, Operator(["1"] * 100, lambda _: None)
    with joined(), connected(load_robot()) as client, requests.Session() as web:
        look, ask = service_calls(client)
        found["ros_first_look_ms"] = median_ms(look, 1)
        seen = look()
        found |= {
            "objects_seen": len(seen),
            "ros_look_ms": median_ms(look),
            "ros_ask_ms": median_ms(partial(ask, INSTRUCTION, seen)),
            "ros_dry_run_ms": median_ms(lambda: client.do(INSTRUCTION, said, lambda: None, dry_run=True)),
            "ros_arm_ms": median_ms(partial(client.switch, "set_armed", True)),
        }
        library = Library()
        if scale == 1:
            task_id = client.do(INSTRUCTION, Operator([], progress), lambda: None).task_id
            time.sleep(2)  # For the recorder to close it.
            shutil.copyfile(str(library.of_task(task_id)), episode)
        for _ in range(scale * _EPISODES):
            os.link(episode, last := library.new_path(secrets.token_hex(4)))
        web.headers["Authorization"], web.trust_env = f"Bearer {load_tokens().token}", False

        def call(method: str, path: str, body: Any = None) -> Any:
            reply = web.request(
                method, f"{os.environ[CONSOLE_VARIABLE]}{PREFIX}/{path}", json=body, timeout=120
            )
            reply.raise_for_status()
            return reply.json()

        def dry_run() -> None:
            begun = call(
                "POST", "task", {"instruction": INSTRUCTION, "dry_run": True, "answer_timeout_s": 0.1}
            )
            while (task := call("GET", "state")["task"])["id"] != begun["id"] or not task["outcome"]:
                time.sleep(0.025)

        asked = {"instruction": INSTRUCTION, "objects": [{"id": one.id, "name": one.name} for one in seen]}
        calls: dict[str, tuple] = {
            "state": ("GET", "state"),
            "look": ("POST", "look"),
            "ask": ("POST", "ask", asked | {"timeout_s": 0.1}),
            "episodes": ("GET", "episodes?limit=500"),
            "episode": ("GET", f"episodes/{last.stem}"),
        }
        for name, request in calls.items():
            found[f"console_{name}_ms"] = median_ms(partial(call, *request))
        found["console_dry_run_ms"] = median_ms(dry_run)
    for name, words in {
        "do": ("do", INSTRUCTION, "--dry-run", "--answer", 1),
        "questions": ("questions",),
        "stop": ("stop",),
    }.items():
        found |= command_cost(name, shell, *words)
    return found
