import numpy as np
import pytest

from askfirst_core.affordance import Affordance, Waypoint
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.hazards import Hazards
from askfirst_core.scene import Box, SceneObject
from askfirst_core.things import load_things
from plan_act_executor.slides import require_harmless


def push(name, travel_m, stove_m=0.2):
    item, stove = (
        SceneObject(n, n, Box((0.5, y, 0.02), (0.04,) * 3)) for n, y in ((name, 0), ("stove", stove_m))
    )
    end = np.eye(4)
    end[1, 3] = travel_m
    stroke = Affordance([], [Waypoint("target", np.eye(4)), Waypoint("post_contact", end)])
    require_harmless(Hazards(load_things()), "pushed", item, stroke, [item, stove])


def test_a_push_is_refused_if_it_ends_beside_a_hazard_but_not_if_it_leads_away():
    with pytest.raises(AskfirstError, match="beside the stove, and it could catch fire") as caught:
        push("aerosol", 0.1)
    assert caught.value.code is Code.REFUSED
    push("spoon", 0.1)
    push("aerosol", -0.02, stove_m=0.06)
