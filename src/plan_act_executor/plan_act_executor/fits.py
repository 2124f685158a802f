"""Where a step lets go of its object, and how much room a container leaves it there."""

import numpy as np

from askfirst_core.affordance import Affordance
from askfirst_core.outlines import inset_m
from askfirst_core.scene import Box, SceneObject


def released(item: SceneObject, affordance: Affordance) -> Box | None:
    """None unless the step carries the object."""
    grips = [waypoint.grip for waypoint in affordance.waypoints]
    if not item.box or affordance.held_id != item.id or "open" not in grips[grips.index("close") :]:
        return None
    closed = grips.index("close")
    taken, let_go = (
        affordance.waypoints[n - 1].base_from_tool for n in (closed, grips.index("open", closed))
    )
    return item.box.moved(let_go @ np.linalg.inv(taken))


def spare_m(box: Box, container: SceneObject) -> float:
    """To the rim from the middle of the nearest side, since a round object has no corners."""
    sides = box.base_from_box[:2, :2] * box.size_m[:2] / 2
    middles = np.hstack([sides, -sides]).T + box.center_m[:2]
    return float(inset_m(container.rim_m, middles).min())
