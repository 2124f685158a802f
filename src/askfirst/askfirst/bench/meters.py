"""Wall time and memory of commands and of running stacks."""

import contextlib
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping

import psutil

from askfirst.runtime.layout import DATA
from askfirst_core.errors import AskfirstError, Code

_POLL_S = 0.01
# As ./run and the installed command start it.
_LAUNCH = (
    f"import sys; sys.path.insert(0, {str(DATA.parents[2])!r}); from askfirst.launcher import main; main()"
)
COMMAND = [sys.executable, "-I", "-S", "-c", _LAUNCH]


def command_cost(name: str, environment: Mapping[str, str], *words: object) -> dict[str, float]:
    """NAME_s and NAME_mb, which is the peak resident size. A command that fails is an error."""
    started = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        command, peak = [*COMMAND, *map(str, words)], 0
        process = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        while process.poll() is None:  # The kernel's own peak would count this process, from before the exec.
            peak = max(peak, process.memory_info().rss)
            time.sleep(_POLL_S)
        if process.returncode:
            log.seek(0)
            raise AskfirstError(Code.UNAVAILABLE, f"The command for {name} failed: {log.read()[-300:]}")
    return {f"{name}_s": time.perf_counter() - started, f"{name}_mb": peak / 1e6}


def median_ms(call: Callable[[], object], times: int = 7) -> float:
    spent = []
    for _ in range(times):
        started = time.perf_counter()
        call()
        spent.append(1000 * (time.perf_counter() - started))
    return statistics.median(spent)


def memory_gb(root: psutil.Process, itself: bool) -> float:
    """Proportional set size of a process's descendants, so that shared pages count once."""
    total = 0
    for process in [root] * itself + root.children(recursive=True):
        with contextlib.suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total / 1e9
