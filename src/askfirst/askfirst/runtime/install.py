"""Sets up the runtime in stages. A stage that finished is never repeated, so an interrupted run resumes."""

import contextlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from .layout import DATA, WORKSPACE, Runtime, digest
from .logs import last_line

_SCRIPTS = DATA.parent
_INSTALLER = "py-rattler==0.30.2"
_PIP = ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--no-user"]
_MIN_GLIBC = (2, 35)
_NEEDED_GB = 12
_PROGRESS_PERIOD_S = 15


class SetupError(Exception):
    """The runtime cannot be built. The message is one sentence for the user."""


@dataclass(frozen=True)
class Stage:
    title: str
    command: list[str | Path]
    environment: dict[str, str]
    stamp: Path
    inputs: str = ""

    def finished(self) -> bool:
        return self.stamp.exists() and self.stamp.read_text() == self.inputs


def require_supported_platform() -> None:
    libc, version = platform.libc_ver()
    recent = libc == "glibc" and tuple(map(int, version.split(".")[:2])) >= _MIN_GLIBC
    if (platform.system(), platform.machine()) != ("Linux", "x86_64") or not recent:
        found = f"{platform.system()} {platform.machine()} {libc} {version}".strip()
        needed = ".".join(map(str, _MIN_GLIBC))
        raise SetupError(f"The runtime needs x86-64 Linux with glibc {needed} or later, and this is {found}.")


def stages(runtime: Runtime, with_tools: bool) -> list[Stage]:
    cache, prefix, python, inside = runtime.cache, runtime.prefix, runtime.python, runtime.environment()
    installer = cache / _INSTALLER.replace("==", "-")
    outside = {**os.environ, "PIP_REQUIRE_VIRTUALENV": "0"}
    requirements = [DATA / "requirements.txt", DATA / "constraints.txt"]

    def conda(title: str, target: Path, *lists: str) -> Stage:
        return Stage(
            f"Installing {title} from conda-forge",
            [
                sys.executable,
                _SCRIPTS / "conda_install.py",
                target,
                cache / "conda",
                *(DATA / f for f in lists),
            ],
            {**outside, "PYTHONPATH": str(installer)},
            target / ".conda-finished",
        )

    return [
        Stage(
            "Fetching the package installer",
            [sys.executable, *_PIP, "--upgrade", "--target", installer, _INSTALLER],
            outside,
            installer / ".finished",
        ),
        conda("Python, Gazebo and PyTorch", prefix, "conda.txt", "conda-constraints.txt"),
        Stage(
            "Installing ROS 2 and libraries from PyPI",
            [python, *_PIP, "--no-compile", "-r", requirements[0], "-c", requirements[1]],
            {**inside, "PIP_REQUIRE_VIRTUALENV": "0"},
            prefix / ".pip-finished",
            digest(requirements),
        ),
        Stage(
            "Building the ROS interfaces",
            [python, _SCRIPTS / "build_interfaces.py", WORKSPACE / "src/askfirst_msgs", runtime.interfaces],
            inside,
            runtime.interfaces / ".finished",
        ),
        Stage(
            "Downloading the pretrained models",
            [python, _SCRIPTS / "fetch_models.py", DATA / "models.txt", cache / "models"],
            inside,
            cache / "models" / f".finished-{digest([DATA / 'models.txt'])}",
        ),
        *([conda("llama.cpp", runtime.tools, "conda-tools.txt")] if with_tools else []),
    ]


def ensure(runtime: Runtime, with_tools: bool = False) -> None:
    """Run the stages that have not finished."""
    require_supported_platform()
    _finish(stages(runtime, with_tools), runtime)


def ensure_training(runtime: Runtime) -> None:
    listed: list[str | Path] = [
        "--no-deps",
        "--upgrade",
        "--target",
        runtime.training,
        "-r",
        DATA / "training.txt",
    ]
    inside = {**runtime.environment(), "PIP_REQUIRE_VIRTUALENV": "0"}
    title, stamp = "Installing the training libraries from PyPI", runtime.training / ".finished"
    _finish([Stage(title, [runtime.python, *_PIP, *listed], inside, stamp)], runtime)


def _finish(plan: list[Stage], runtime: Runtime) -> None:
    import fcntl  # Absent on Windows, which must first get the sentence about platforms.

    if all(stage.finished() for stage in plan):
        return
    if any(character.isspace() for character in str(runtime.cache)):
        raise SetupError(
            f"ROS cannot be built in '{runtime.cache}': set ASKFIRST_CACHE to a path without spaces."
        )
    runtime.cache.mkdir(parents=True, exist_ok=True)
    if not runtime.prefix.exists() and shutil.disk_usage(runtime.cache).free < _NEEDED_GB * 1e9:
        raise SetupError(
            f"The runtime needs {_NEEDED_GB} GB in {runtime.cache}: free space or set ASKFIRST_CACHE."
        )
    _say(f"Setting up the runtime in {runtime.cache} (once; a few minutes)")
    with (runtime.cache / "setup.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for number, stage in enumerate(plan, 1):
            if not stage.finished():
                _say(f"[{number}/{len(plan)}] {stage.title}")
                _run(stage, runtime.cache / "setup.log", lock.fileno())


def _run(stage: Stage, log: Path, lock: int) -> None:
    started = time.monotonic()
    with log.open("w") as output:
        # The child shares the lock, so if we are killed outright the next set-up waits for it.
        process = subprocess.Popen(
            stage.command,
            env=stage.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            pass_fds=[lock],
            start_new_session=True,
        )
    try:
        while process.returncode is None:
            try:
                process.wait(_PROGRESS_PERIOD_S)
            except subprocess.TimeoutExpired:
                _say(f"      {time.monotonic() - started:.0f} s  {last_line(log)[:80]}")
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    if process.returncode:
        raise SetupError(f"{stage.title} failed ({last_line(log)[:200]}); see {log} and run again to resume.")
    stage.stamp.write_text(stage.inputs)


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
