"""Writes the world and the arm in Gazebo's formats."""

import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from transforms3d.axangles import axangle2mat
from transforms3d.euler import euler2mat, mat2euler

from askfirst_core import marker
from askfirst_core.description import resolve, urdf_of
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.robot import RobotProfile
from askfirst_sim import camera, textures, topics
from askfirst_sim.body_files import describe_body
from askfirst_sim.ros2_control import FINGER_SERVO, write_controllers
from askfirst_sim.scenes import Body
from askfirst_sim.templates import templates

GUI_COMMAND = ["gz", "sim", "-g"]
_ROTOR_INERTIA_PER_GAIN_S = 0.0015


def server_command(world: Path) -> list[str]:
    return ["gz", "sim", "-s", "-r", "--headless-rendering", str(world)]


def write_world(
    robot: RobotProfile,
    folder: Path,
    speed: float,
    frame_rate_hz: float,
    bodies: Sequence[Body] = (),
    namespace: str = "/",
    contacts: bool = False,
) -> Path:
    """The arm, the table and the camera. `speed` caps simulated seconds per real second.

    With `contacts`, each of the arm's links reports what it touches.
    """
    if not robot.gazebo or len(robot.gazebo.servos) != len(robot.arm.joints):
        raise AskfirstError(
            Code.BAD_INPUT,
            "To be simulated, a profile needs a gazebo section with a servo for each arm joint.",
        )
    arm, table, world = folder / "arm.urdf", folder / "table.png", folder / "world.sdf"
    shared = {
        "robot": robot,
        "topics": topics,
        "camera": camera,
        "camera_pose": robot.gazebo.camera_pose or (*camera.POSITION_M, *camera.RPY_RAD),
        "frame_rate_hz": frame_rate_hz,
    }
    controllers = robot.gazebo.ros2_control and write_controllers(robot, folder)
    _simulated_arm(robot, {**shared, "controllers": controllers, "namespace": namespace}).write(arm)
    if contacts:
        arm = _with_contact_sensors(arm)
    textures.wood((200, 178, 146), size=1024, contrast=0.025).save(table)
    body_files = [folder / f"placed_{number}.sdf" for number in range(len(bodies))]
    for body, file in zip(bodies, body_files, strict=True):
        file.write_text(describe_body(body, file.stem, folder))
    template = templates.get_template("world.sdf.jinja")
    world.write_text(
        template.render(
            shared, speed=speed, contacts=contacts, robot_file=arm, table_texture=table, body_files=body_files
        )
    )
    return world


def _simulated_arm(robot: RobotProfile, context: dict[str, Any]) -> ElementTree.ElementTree:
    assert robot.gazebo
    urdf = urdf_of(robot)
    urdf[:] = [part for part in urdf if part.tag in ("link", "joint", "material")]
    # It stands in the table and never moves, yet Gazebo would work out that contact at every step.
    (base,) = urdf.findall(f"link[@name='{robot.base_frame}']")
    base[:] = [part for part in base if part.tag != "collision"]
    for mesh in urdf.iter("mesh"):
        mesh.set("filename", f"file://{resolve(mesh.attrib['filename'])}")
    for name, (_, velocity_gain, _) in zip(robot.arm.joints, robot.gazebo.servos, strict=True):
        # The URDF omits the motors' inertia. Without it, a link between two aligned joints chatters.
        (inertia,) = _inertial(urdf, name).findall("inertia")
        for axis in ("ixx", "iyy", "izz"):
            inertia.set(axis, str(float(inertia.attrib[axis]) + _ROTOR_INERTIA_PER_GAIN_S * velocity_gain))
    if not robot.gazebo.ros2_control:
        for name, home_rad in zip(robot.arm.joints, robot.arm.home, strict=True):
            _zero_at(urdf.findall(f"joint[@name='{name}']")[0], home_rad)
    for name in robot.gripper.joints:
        # DART has no mimic joints, so each finger is driven; heavier, damped fingers keep contact steady.
        (joint,) = urdf.findall(f"joint[@name='{name}']")
        for mimic in joint.findall("mimic"):
            joint.remove(mimic)
        joint.findall("dynamics")[0].set("damping", "30")
        _inertial(urdf, name).findall("mass")[0].set("value", "0.1")
    links = [link.attrib["name"] for link in urdf.findall("link")]
    template = templates.get_template("robot_extras.urdf.jinja")
    urdf.extend(
        ElementTree.fromstring(
            template.render(context, links=links, finger_servo=FINGER_SERVO, marker=marker)
        )
    )
    return ElementTree.ElementTree(urdf)


def _with_contact_sensors(urdf: Path) -> Path:
    """A sensor names its collisions, which get their names only as Gazebo converts the URDF."""
    sdf = ElementTree.fromstring(
        subprocess.check_output(["gz", "sdf", "-p", urdf], stderr=subprocess.DEVNULL)
    )
    for link in sdf.findall("model/link[collision]"):
        sensor = ElementTree.SubElement(link, "sensor", name="touch", type="contact")
        contact = ElementTree.SubElement(sensor, "contact")
        ElementTree.SubElement(contact, "topic").text = f"{topics.CONTACTS}/{link.attrib['name']}"
        for collision in link.findall("collision"):
            ElementTree.SubElement(contact, "collision").text = collision.attrib["name"]
    ElementTree.ElementTree(sdf).write(path := urdf.with_suffix(".sdf"))
    return path


def _zero_at(joint: ElementTree.Element, angle_rad: float) -> None:
    """Gazebo starts joints at zero, where a UR's hand is in the table. The bridge adds the angle back."""
    origin, axis, limit = (joint.findall(tag)[0] for tag in ("origin", "axis", "limit"))
    rpy, direction = (
        np.array(text.split(), float) for text in (origin.get("rpy", "0 0 0"), axis.attrib["xyz"])
    )
    origin.set("rpy", " ".join(map(str, mat2euler(euler2mat(*rpy) @ axangle2mat(direction, angle_rad)))))
    for end in ("lower", "upper"):
        limit.set(end, str(float(limit.attrib[end]) - angle_rad))
    joint[:] = [part for part in joint if part.tag != "safety_controller"]


def _inertial(urdf: ElementTree.Element, joint: str) -> ElementTree.Element:
    """Of the link that a joint moves."""
    link = urdf.findall(f"joint[@name='{joint}']/child")[0].attrib["link"]
    return urdf.findall(f"link[@name='{link}']/inertial")[0]
