"""The simulator's own record of the arm's joints and contacts, taken past ROS and the bridge.

It is written by a process of its own, since a live subscriber stalls a process's requests to Gazebo.
"""

import json
import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gz.msgs11.contacts_pb2 import Contacts
from gz.msgs11.model_pb2 import Model
from gz.transport14 import Node, SubscribeOptions

from askfirst_core.description import urdf_of
from askfirst_core.robot import RobotProfile, load_robot
from askfirst_sim import topics

_RATE_HZ = 40  # Of each topic. The first contact after a gap is never dropped.


class Sample(NamedTuple):
    time_s: float
    joints_rad: np.ndarray
    touches: tuple[tuple[str, str], ...]  # Since the sample before: a link of the arm, and a model.


class Record:
    """Reads the file as it grows."""

    def __init__(self, path: Path) -> None:
        self._path, self._read = path, 0
        self._touches: set[tuple[str, str]] = set()
        self._samples: list[Sample] = []
        path.write_bytes(b"")

    def command(self, robot_name: str) -> list[str]:
        return [sys.executable, "-P", "-m", __name__, robot_name, str(self._path)]

    def samples(self) -> list[Sample]:
        with self._path.open("rb") as file:
            file.seek(self._read)
            for line in file:
                if line.endswith(b"\n"):
                    self._read += len(line)
                    self._take(json.loads(line))
        return self._samples

    def _take(self, entry: dict[str, Any]) -> None:
        if "link" in entry:
            self._touches.update((entry["link"], model) for model in entry["touches"])
        else:
            if self._samples and entry["s"] < self._samples[-1].time_s:  # They were in the world that ended.
                last = self._samples.pop()
                self._samples.append(last._replace(touches=tuple(sorted({*last.touches, *self._touches}))))
                self._touches.clear()
            self._samples.append(Sample(entry["s"], np.array(entry["rad"]), tuple(sorted(self._touches))))
            self._touches.clear()


def _joints(robot: RobotProfile, model: Model) -> dict[str, Any]:
    angles = {joint.name: joint.axis1.position for joint in model.joint}  # Counted from home.
    return {
        "s": round(model.header.stamp.sec + model.header.stamp.nsec * 1e-9, 3),
        "rad": [
            round(angles[name] + home, 5) for name, home in zip(robot.arm.joints, robot.arm.home, strict=True)
        ],
    }


def _touches(link: str, contacts: Contacts) -> dict[str, Any]:
    names = (one.name for contact in contacts.contact for one in (contact.collision1, contact.collision2))
    return {
        "link": link,
        "touches": sorted({name.split("::")[0] for name in names if f"::{link}::" not in name}),
    }


def main() -> None:
    robot, file = load_robot(sys.argv[1]), os.open(sys.argv[2], os.O_WRONLY | os.O_APPEND)
    node, throttled = Node(), SubscribeOptions()
    throttled.msgs_per_sec = _RATE_HZ

    def write(describe: Any, message: Any) -> None:
        os.write(file, json.dumps(describe(message)).encode() + b"\n")

    node.subscribe(Model, topics.JOINTS, partial(write, partial(_joints, robot)), throttled)
    for link in (link.attrib["name"] for link in urdf_of(robot).findall("link")):
        node.subscribe(
            Contacts, f"{topics.CONTACTS}/{link}", partial(write, partial(_touches, link)), throttled
        )
    signal.pause()


if __name__ == "__main__":
    main()
