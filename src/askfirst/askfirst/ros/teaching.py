"""Teaches through a running stack's camera."""

from askfirst_msgs import msg
from askfirst_msgs.srv import Teach

from askfirst.ros.client import StackClient, connected
from askfirst.running import joined
from askfirst.stack import PERCEPTION
from askfirst_core.robot import DEFAULT_ROBOT, load_robot
from askfirst_core.ros.waiting import call, checked
from moka_affordance.clicks import Pixel

_TIMEOUT_S = 60.0


def teach(name: str, clicks: dict[str, Pixel]) -> str:
    with joined() as robot, connected(load_robot(robot or DEFAULT_ROBOT)) as client:
        return teach_through(client, name, clicks)


def teach_through(client: StackClient, name: str, clicks: dict[str, Pixel]) -> str:
    """What the object is now called."""
    request = Teach.Request(name=name, **{role: [msg.Pixel(u=u, v=v)] for role, (u, v) in clicks.items()})
    alive = client.pulses.watch(PERCEPTION.name)
    return checked(call(client.create_client(Teach, "teach"), request, _TIMEOUT_S, alive)).object.name
