"""How a command finds the stack that `up` runs.

`up` leaves its ROS settings in a file, and keeps it locked while it lives. There is one for each
ROS_DOMAIN_ID, so shells with different ones have different stacks.
"""

import contextlib
import fcntl
import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.storage import cache_dir

CONSOLE_VARIABLE = "ASKFIRST_CONSOLE"
_VERSION = 1
_SETTINGS = ("ROS_", "RMW_", "FASTRTPS_", "FASTDDS_", "SKIP_DEFAULT_XML", CONSOLE_VARIABLE)


def _path() -> Path:
    domain = os.environ.get("ROS_DOMAIN_ID", "").strip() or "0"
    if not domain.isdecimal():
        raise AskfirstError(Code.BAD_INPUT, f"ROS_DOMAIN_ID is '{domain}'; it must be a whole number.")
    return cache_dir("running") / f"{int(domain)}.json"


@contextlib.contextmanager
def claimed(robot_name: str) -> Iterator[Callable[[], None]]:
    """Gives a function that announces the stack, with the environment as it is by then."""
    with _path().open("a+") as file, _local_by_default():
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            raise AskfirstError(
                Code.BUSY, "A stack is already up; end it, or set another ROS_DOMAIN_ID for this one."
            ) from None
        file.truncate(0)

        def announce() -> None:
            settings = {key: value for key, value in os.environ.items() if key.startswith(_SETTINGS)}
            print(
                json.dumps({"version": _VERSION, "robot": robot_name, "environment": settings}),
                file=file,
                flush=True,
            )

        yield announce


@contextlib.contextmanager
def joined() -> Iterator[str | None]:
    """Takes on the ROS settings of the running `up`, and gives its robot's name.

    Without one it gives None, and the shell's own settings lead to any stack that was launched otherwise.
    """
    with _path().open("a+") as file:
        try:
            os.lockf(file.fileno(), os.F_TEST, 0)
            text = None
        except OSError:
            file.seek(0)
            text = file.read()
    if text is None:
        with _local_by_default():
            yield None
        return
    if not text.endswith("\n"):
        raise AskfirstError(Code.UNAVAILABLE, "The stack is still starting; wait until it says ready.")
    if (record := json.loads(text))["version"] != _VERSION:
        raise AskfirstError(Code.UNAVAILABLE, "The running stack is of another version; start it again.")
    with environment(
        {k: v for k, v in os.environ.items() if not k.startswith(_SETTINGS)} | record["environment"]
    ):
        yield record["robot"]


def _local_by_default() -> contextlib.AbstractContextManager:
    return environment({"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", **os.environ})


@contextlib.contextmanager
def environment(values: dict[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    os.environ.clear()
    os.environ.update(values)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)
