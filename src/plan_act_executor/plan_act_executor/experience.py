"""Learns from the arm's own past how late its motions end, and how far off its mark it sets things down."""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

import numpy as np

from askfirst_core.config import Strict
from askfirst_core.scene import Box
from askfirst_core.storage import write_atomically
from askfirst_uncertainty.quantiles import Intervals
from plan_act_executor.motion import Trajectory

COVERAGE = 0.9
NEGLIGIBLE_M = 0.0005  # Errors span two orders of magnitude above this, so their logarithm is learned.
FEWEST, _MOST = 30, 1000
_MOTION_WIDTH, _PLACING_WIDTH = 4, 6  # Of a row: the features below, and the outcome.
_GROWTH = 0.5  # A fit takes about a second, so it waits until the examples have grown by this share.
_GRACE_S = 1.5  # One motion in twenty ends beyond its interval, and a missed deadline disarms.


def motion_features(trajectory: Trajectory, loaded: bool) -> list[float]:
    return [float(trajectory.times_s[-1]), float(np.ptp(trajectory.positions_rad, axis=0).max()), loaded]


def placing_features(released: Box, floor_m: float) -> list[float]:
    """Of an object as the fingers let it go, above a floor at that height."""
    drop_m, reach_m = released.bottom_m - floor_m, float(np.hypot(*released.center_m[:2]))
    return [*sorted(released.size_m[:2]), released.size_m[2], drop_m, reach_m]


class _File(Strict):
    version: Literal[1] = 1
    rows: list[list[float]]


class _Forecast:
    """An interval on one quantity. A row holds the features and then the outcome."""

    def __init__(self, path: Path, width: int, warn: Callable[[str], object]) -> None:
        self._path, self._warn, self._rows = path, warn, deque[list[float]](maxlen=_MOST)
        self._intervals: Intervals | None = None
        self._fitted, self._saving = 0, True
        if path.exists():
            try:
                rows = _File.model_validate_json(path.read_bytes()).rows
                if any(len(row) != width for row in rows):
                    raise ValueError("a row has another width")
                self._rows += rows
            except (OSError, ValueError):
                self._saving = False
                warn(
                    f"{path} is damaged or of a later version, so it is left alone and what the arm measures "
                    "will not outlast a restart; move it away."
                )
        self._new = len(self._rows)

    def add(self, features: Sequence[float], outcome: float) -> None:
        self._rows.append([*features, outcome])
        self._new += 1

    def upper(self, features: Sequence[float]) -> float | None:
        return float(self._intervals(np.array([features]))[1, 0]) if self._intervals else None

    def digest(self) -> None:
        if not self._new:
            return
        if len(self._rows) >= FEWEST and self._new >= _GROWTH * self._fitted:
            rows = np.array(self._rows)
            self._intervals = Intervals.fit(rows[:, :-1], rows[:, -1], COVERAGE)
            self._fitted, self._new = len(rows), 0
        if not self._saving:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._path, _File(rows=list(self._rows)).model_dump_json().encode())
        except OSError as error:
            self._warn(f"What the arm has measured will not outlast a restart: {error}")


class Experience:
    def __init__(self, folder: Path, warn: Callable[[str], object]) -> None:
        self._overruns = _Forecast(folder / "motions.json", _MOTION_WIDTH, warn)
        self._errors = _Forecast(folder / "placings.json", _PLACING_WIDTH, warn)
        self.digest()

    def digest(self) -> None:
        """Saves, and fits if enough is new. The arm must be at rest, since the heartbeat may stall."""
        self._overruns.digest()
        self._errors.digest()

    def note_motion(self, trajectory: Trajectory, loaded: bool, duration_s: float) -> None:
        self._overruns.add(motion_features(trajectory, loaded), duration_s - trajectory.times_s[-1])

    def late_s(self, trajectory: Trajectory, loaded: bool) -> float:
        """How long after its planned end an arm that has not arrived counts as stuck."""
        overrun_s = self._overruns.upper(motion_features(trajectory, loaded))
        return (
            trajectory.late_s if overrun_s is None else min(max(overrun_s, 0) + _GRACE_S, trajectory.late_s)
        )

    def note_placing(self, released: Box, rested: Box) -> None:
        error_m = np.linalg.norm(np.subtract(rested.center_m, released.center_m)[:2])
        self._errors.add(placing_features(released, rested.bottom_m), np.log(error_m + NEGLIGIBLE_M))

    def placing_error_m(self, released: Box, floor_m: float) -> float:
        """The interval's upper end; 0 until there is one."""
        upper = self._errors.upper(placing_features(released, floor_m))
        return 0.0 if upper is None else float(np.exp(min(upper, 0))) - NEGLIGIBLE_M
