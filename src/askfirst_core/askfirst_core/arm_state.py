"""One measurement of the arm."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class ArmState:
    stamp_s: float  # On the robot's clock, which may be simulated.
    joints_rad: np.ndarray
    width_m: float
