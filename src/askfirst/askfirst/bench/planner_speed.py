"""The speed figures of bench planner: in process, through the node, and through the command."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from askfirst.isolation import isolated
from askfirst.processes import Processes
from askfirst.ros.planner_timing import asking
from introplan_planner.planner import Planner
from introplan_planner.situation import MAX_THINGS, Situation

_EIGHT = ["Coke", "apple", "red block", "blue block", "green bowl", "screwdriver", "notebook", "gray bin"]
_MOST = [f"{_EIGHT[number % 8]} {number}" for number in range(MAX_THINGS)]
_ROS_CALLS = 60


def times_ms(decide: Callable[[Situation], object], situations: Sequence[Situation]) -> list[float]:
    times = []
    for situation in situations:
        started = time.perf_counter()
        decide(situation)
        times.append(1000 * (time.perf_counter() - started))
    return times


def among_eight(instructions: Sequence[str]) -> list[Situation]:
    return [Situation.from_names(text, _EIGHT) for text in instructions]


def speed_figures(planner: Planner, instructions: Sequence[str], out: Path) -> dict[str, float]:
    small = among_eight(instructions)
    large = [Situation.from_names(text, _MOST) for text in instructions[:_ROS_CALLS]]
    times = times_ms(planner.decide, small)
    figures = {
        "decision_ms": statistics.median(times),
        "decision_p95_ms": statistics.quantiles(times, n=20)[-1],
    }
    with isolated(), Processes(out / "logs") as processes:
        started = time.perf_counter()
        processes.start("planner", [sys.executable, "-m", "introplan_planner.node"], {})
        with asking(processes.check) as ask:
            figures["node_ready_s"] = time.perf_counter() - started
            figures["ros_decision_ms"] = statistics.median(times_ms(ask, small[:_ROS_CALLS]))
            figures["ros_large_decision_ms"] = statistics.median(times_ms(ask, large))
    batch = out / "batch.jsonl"
    batch.write_text(
        "".join(json.dumps({"instruction": text, "objects": _EIGHT}) + "\n" for text in instructions)
    )
    commands = {
        "plan_s": [instructions[0], "--objects", ",".join(_EIGHT)],
        "plan_batch_s": ["--batch", str(batch)],
    }
    for name, words in commands.items():
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "askfirst.cli", "plan", *words], check=True, capture_output=True
        )
        figures[name] = time.perf_counter() - started
    return figures
