"""What is taken from a successful episode to learn motion from."""

from dataclasses import dataclass

import numpy as np

from askfirst_core.arm_state import ArmState


@dataclass(frozen=True)
class Demonstration:
    """One pick and place."""

    skill: str
    description: str
    view: np.ndarray
    poses: list[np.ndarray]  # Of the tool, as measured at the end of each phase.
    width_m: float


@dataclass(frozen=True)
class Recording:
    """A whole task."""

    instruction: str
    frames: list[tuple[float, bytes]]  # Stamp and JPEG.
    states: list[ArmState]
