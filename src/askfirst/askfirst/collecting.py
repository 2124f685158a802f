"""Fills a folder with judged episodes from Gazebo. Shards share nothing but the folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from askfirst.dialogue import Operator
from askfirst.report import progress
from askfirst.simulation import Simulation, simulation
from askfirst.stack import NODES, RECORDER
from askfirst.trial_runs import Record, finished, run_each, untaught
from askfirst_core.episodes.library import Library
from askfirst_core.errors import AskfirstError, Code
from askfirst_learning.plans.errands import Errands
from askfirst_sim.long_judge import long_faults
from askfirst_sim.long_tasks import LongTask

_NO_CAP_GB = 1e6


def collect(
    make: Callable[[int], LongTask],
    count: int,
    verdicts: Path,
    frame_rate_hz: float,
    executor: dict[str, Any] | None = None,
) -> list[Record]:
    """Runs the first `count` tasks that `verdicts` lacks, and records them beside it. Nobody answers."""
    folder, done = verdicts.parent, {record["number"] for record in finished(verdicts)}
    folder.mkdir(parents=True, exist_ok=True)

    def attempt(cell: Simulation, number: int) -> Record:
        task, trace, started_s = make(number), list[str](), _cpu_s()
        cell.gazebo.set_table(task.bodies)
        before = cell.gazebo.true_poses()
        result = cell.client.do(
            task.instruction, operator := Operator([], trace.append), cell.processes.check
        )
        faults = long_faults(task, before, [(cell.gazebo.true_poses(), cell.gazebo.part_poses())], ())
        faults += [result.message] * (result.outcome != "done")
        progress(f"{number + 1}/{count} {task.instruction}: {'; '.join(faults) or 'right'}")
        facts = {"task": result.task_id, "code": result.code, "attempts": result.attempts, "faults": faults}
        return {
            "number": number,
            **facts,
            "cpu_s": _cpu_s() - started_s,
            "stages": list(operator.first),
            "trace": trace,
        }

    logs = folder / f"{verdicts.stem}-logs"
    parameters = untaught(logs) | {
        RECORDER.name: {"episodes": str(folder), "max_gb": _NO_CAP_GB, "frame_rate_hz": 60.0},
        "plan_act_executor": executor or {},
    }
    start = partial(simulation, logs, 10.0, frame_rate_hz, parameters=parameters, nodes=(*NODES, RECORDER))
    run_each(sorted(set(range(count)) - done), start, attempt, verdicts)
    return [record for record in finished(verdicts) if record["number"] < count]


def successful(library: Library) -> list[Path]:
    """The outcome filter: episodes that the camera confirmed, unless the simulator's judge found a fault."""
    verdicts = (record for path in library.folder.glob("shard-*.jsonl") for record in finished(path))
    faulty = {record["task"][:8] for record in verdicts if record["faults"]}
    done = [one.id for one in library.summaries() if one.outcome == "done" and one.id[-8:] not in faulty]
    if not done:
        raise AskfirstError(
            Code.BAD_INPUT, f"{library.folder} holds no successful episode; see learn collect."
        )
    return list(map(library.path, reversed(done)))


def errand_for_gazebo(errands: Errands, shard: int, number: int) -> LongTask:
    """A new instruction of two to four steps."""
    short = (one for one in errands.stream(f"shard {shard} {number}") if 2 <= len(one.steps) <= 4)
    return next(filter(None, (one.for_gazebo() for one in short)))


def _cpu_s() -> float:
    """Of this process and the stack that it runs."""
    own = psutil.Process()
    return sum(sum(one.cpu_times()[:2]) for one in (own, *own.children()))
