"""The gripper, and what it holds. Only a planned release or the operator ever opens it on an object."""

import contextlib
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import TypeAdapter, ValidationError

from askfirst_core.config import Strict
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import Gripper
from askfirst_core.scene import Vector
from askfirst_core.storage import write_atomically
from plan_act_executor.choreography import Move
from plan_act_executor.motion import Arm, Held

_SHUT_M = 0.002
_WIDTH_TOLERANCE_M = 0.02
_SAME_LOAD_M = 0.005


class _Load(Strict):
    """On disk, so that a restarted executor can still put the object down."""

    version: Literal[1] = 1
    width_m: float
    size_m: Vector
    tool_from_box: list[list[float]]


class _Opened(Strict):
    """On disk too, or a restarted executor would close the fingers on what merely stands between them."""

    version: Literal[1] = 1
    opened_m: float


class Hand:
    def __init__(self, gripper: Gripper, arm: Arm, record: Path) -> None:
        self._gripper, self._arm, self._record = gripper, arm, record
        self._known_empty = False
        self._kept: _Load | _Opened | None = None
        with contextlib.suppress(OSError, ValidationError):
            self._kept = TypeAdapter(_Load | _Opened).validate_json(record.read_bytes())

    def holding(self) -> bool:
        """Fingers that stand part open may be empty, so they are closed to find out; that drops nothing."""
        width_m = self._arm.state().width_m
        wide_open = width_m > self._gripper.max_width_m - _SHUT_M and not self.load()
        as_opened = isinstance(self._kept, _Opened) and abs(self._kept.opened_m - width_m) < _SHUT_M
        if not (self._known_empty or wide_open or as_opened or width_m < _SHUT_M):
            self._arm.grip(-self._gripper.squeeze_m)
            if self._arm.state().width_m >= _SHUT_M:
                return True
            self.open(width_m)
        return False

    def load(self) -> Held | None:
        """What was last picked up, if the fingers are still as wide as it."""
        if not isinstance(load := self._kept, _Load):
            return None
        same = abs(load.width_m - self._arm.state().width_m) < _SAME_LOAD_M
        return Held(load.size_m, np.array(load.tool_from_box)) if same else None

    def open(self, width_m: float) -> None:
        self._arm.grip(width_m)
        self._known_empty = True
        self._keep(_Opened(opened_m=width_m))

    def close(self, load: Held | None, width_m: float = 0.0) -> None:
        """`load` is what the fingers are to carry, and `width_m` where they should meet it."""
        self._known_empty = False
        if load and width_m:  # The fingers go on closing if the executor dies.
            self._note(load, width_m)
        self._arm.grip(-self._gripper.squeeze_m)
        if load:
            self._note(load, self._arm.state().width_m)

    def _note(self, load: Held, width_m: float) -> None:
        self._keep(_Load(width_m=width_m, size_m=load.size_m, tool_from_box=load.tool_from_box.tolist()))

    def _keep(self, kept: _Load | _Opened) -> None:
        self._kept = kept
        try:
            write_atomically(self._record, kept.model_dump_json().encode())
        except OSError:  # A full disk must not strand an object in the hand.
            with contextlib.suppress(OSError):
                self._record.unlink()

    def prepare(self, move: Move, load: Held | None) -> None:
        """Do what the move asks of the fingers first."""
        if move.first == "close":
            self.close(load, move.world.width_m)
        elif move.first:
            self.open(0.0 if move.first == "shut" else move.world.width_m)

    def require_grasp(self, width_m: float, move: Move, fresh: bool) -> None:
        """Let go only if the fingers are empty, or a `fresh` grasp is bad and the object still stands."""
        if not (move.world.held or move.first == "close"):
            return
        fresh = fresh and move.first == "close"
        if width_m < _SHUT_M or (fresh and abs(width_m - move.world.width_m) > _WIDTH_TOLERANCE_M):
            self.open(min(max(width_m, move.world.width_m) + _WIDTH_TOLERANCE_M, self._gripper.max_width_m))
            closed = (
                f"The fingers closed to {width_m * 1000:.0f} mm instead of {move.world.width_m * 1000:.0f}"
            )
            raise AskfirstError(
                Code.GRASP_FAILED,
                f"{closed}, so the object is not held." if fresh else "The object was dropped.",
            )
