"""A profile's URDF and SRDF, from plain files or xacro."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.extras import installed
from askfirst_core.robot import RobotProfile


def urdf_of(robot: RobotProfile) -> ElementTree.Element:
    """With each collision mesh at its path on this host."""
    urdf = _joined(robot.urdf, robot.xacro)
    for mesh in urdf.findall("link/collision/geometry/mesh"):
        mesh.set("filename", str(resolve(mesh.attrib["filename"])))
    return urdf


def srdf_of(robot: RobotProfile) -> ElementTree.Element:
    return _joined(robot.srdf, robot.xacro)


def as_text(description: ElementTree.Element) -> str:
    return ElementTree.tostring(description, encoding="unicode")


def resolve(address: str) -> Path:
    """The file at a package:// address or an absolute path. Pip's robot packages have their own prefix."""
    prefixes = [
        *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep),
        *(f"{folder}/cmeel.prefix" for folder in sys.path),
    ]
    for prefix in filter(None, prefixes):
        path = Path(prefix, "share", address.removeprefix("package://").removeprefix("file://"))
        if path.is_file():
            return path
    raise AskfirstError(Code.BAD_INPUT, f"The robot profile needs {address}, which is not installed.")


def _joined(addresses: list[str], arguments: dict[str, str]) -> ElementTree.Element:
    """Later files add their links and joints, such as a gripper's, to the first."""
    first, *others = (_parsed(resolve(address), arguments) for address in addresses)
    for other in others:
        first.extend(other)
    return first


def _parsed(path: Path, arguments: dict[str, str]) -> ElementTree.Element:
    xacro = installed("xacro") if path.suffix == ".xacro" else None
    errors = (ElementTree.ParseError, xacro.XacroException) if xacro else ElementTree.ParseError
    try:
        text = xacro.process_file(str(path), mappings=dict(arguments)).toxml() if xacro else path.read_bytes()
        return ElementTree.fromstring(text)
    except errors as error:
        raise AskfirstError(Code.BAD_INPUT, f"Cannot read {path}: {' '.join(str(error).split())}.") from None
