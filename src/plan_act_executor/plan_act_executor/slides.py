"""Hazards at the end of a push. The planner cannot know what lies in a plain direction."""

from collections.abc import Iterable

import numpy as np

from askfirst_core.affordance import Affordance
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.hazards import Hazards
from askfirst_core.scene import SceneObject

_BESIDE_M = 0.08
_CORNERS = np.array([(x, y, 0) for x in (-0.5, 0, 0.5) for y in (-0.5, 0, 0.5)])


def require_harmless(
    hazards: Hazards, effect: str, item: SceneObject, affordance: Affordance, seen: Iterable[SceneObject]
) -> None:
    if effect not in ("pushed", "swept") or not item.box:
        return
    pose = item.box.base_from_box
    outline = (_CORNERS * item.box.size_m) @ pose[:3, :3].T + pose[:3, 3]
    travel_m = (affordance.pose("post_contact") - affordance.pose("target"))[:3, 3]
    for other in seen:
        if other.box and other.id != item.id:
            now_m, then_m = (other.box.outside_m(outline + shift).min() for shift in (0, travel_m))
            if then_m < min(now_m, _BESIDE_M) and (reason := hazards.reason(effect, item.name, other.name)):
                raise AskfirstError(
                    Code.REFUSED, f"That would leave the {item.name} beside the {other.name}, and {reason}."
                )
