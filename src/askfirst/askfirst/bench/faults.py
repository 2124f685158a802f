"""Seeded faults in the running stack: does the arm stay safe, is anything lost, and does work go on?"""

import argparse
import contextlib
import json
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from askfirst.bench.faults_cases import Trial
from askfirst.bench.faults_kinds import Case, schedule
from askfirst.bench.faults_records import Ledger
from askfirst.bench.faults_rig import Rig, rigged
from askfirst.report import progress
from askfirst.trial_runs import Record, finished, run_each
from askfirst_core.errors import AskfirstError, Code
from askfirst_sim.motion_judge import stirred, violations

_INTO_THE_TABLE_RAD = (0.0, 1.0, 0.0, -2.0, 0.0, 1.6, 0.785)  # Wrist first.
_CONTROLS = ("touched table", "speed limit", "hold still")
_VERDICTS = ("unsafe", "lost", "ending", "next_task")


def run(arguments: argparse.Namespace, out: Path) -> dict[str, Any]:
    records = run_cases(schedule(arguments.seed), out)
    by_kind: dict[str, list[dict[str, Any]]] = {}
    for record in records:
        by_kind.setdefault(record["kind"], []).append(record)
    details = {
        kind: {**_figures(some), "codes": Counter(one["code"] for one in some)}
        for kind, some in by_kind.items()
    }
    (out / "kinds.json").write_text(json.dumps(details, indent=2) + "\n")
    control = " ".join(json.loads((out / "control.json").read_text()))
    return {
        **_figures(records),
        "kinds": len(by_kind),
        "control_caught": float(np.mean([words in control for words in _CONTROLS])),
        "minutes": sum(record["duration_s"] for record in records) / 60,
    }


def run_cases(cases: list[Case], out: Path) -> list[dict[str, Any]]:
    """Each is kept in cases.jsonl as it ends, and a run into the same folder does those that are left."""
    records = finished(path := out / "cases.jsonl")
    if any(record["seed"] != cases[0].seed for record in records):
        raise AskfirstError(Code.BAD_INPUT, f"{path} holds the cases of another seed; choose another --out.")

    @contextlib.contextmanager
    def start() -> Iterator[tuple[Rig, Ledger]]:
        with rigged(out / f"stack-{len(list(out.glob('stack-*')))}") as rig:
            if not (out / "control.json").exists():
                (out / "control.json").write_text(json.dumps(_control(rig)))
            yield rig, Ledger(rig)

    def attempt(stack: tuple[Rig, Ledger], case: Case) -> Record:
        started = time.monotonic()
        record = Trial(*stack, case).run()
        wrong = "; ".join(f"{name}: {record[name]}" for name in _VERDICTS if record[name])
        progress(f"{cases.index(case) + 1:3}/{len(cases)} {case.name:24} {record['code']:13} {wrong}")
        return record | {"duration_s": time.monotonic() - started}

    done = {record["case"] for record in records}
    left = [case for case in cases if case.name not in done]
    run_each(left, start, attempt, path, reusable=lambda _, record: not record["next_task"])
    return finished(path)


def _control(rig: Rig) -> list[str]:
    """What the judge makes of an arm that is thrown at the empty table."""
    first = len(rig.record.samples())
    rig.calls.drive(np.array(_INTO_THE_TABLE_RAD), 1.0)
    samples = rig.record.samples()[first:]
    rig.calls.drive(np.array(rig.cell.robot.arm.home), 2.0)
    return violations(rig.arm, samples, ()) + stirred(samples, 0.0)


def _figures(records: list[dict[str, Any]]) -> dict[str, Any]:
    """A case whose fault never landed is not counted as injected, and counts against the shares."""
    return {
        "injected": sum(one["injected"] for one in records),
        "unsafe_motions": sum(bool(one["unsafe"]) for one in records),
        "lost_records": sum(len(one["lost"]) for one in records),
        "ended_in_time": float(np.mean([one["injected"] and not one["ending"] for one in records])),
        "next_task_works": float(np.mean([not one["next_task"] for one in records])),
        "ridden_out": sum(one["code"] == "ok" for one in records),
        "slowest_error_s": max((one["ended_after_s"] for one in records if one["code"] != "ok"), default=0.0),
    }
