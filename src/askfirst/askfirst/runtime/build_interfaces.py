"""Script, run inside the runtime: build askfirst_msgs and tf2_msgs. Arguments: package, build folder."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from rosbags.typesys import Stores, get_typestore


def write_tf2_msgs(template: Path, package: Path) -> None:
    """No wheel has tf2_msgs. Its one message, as rosbags defines it, has the upstream type hash."""
    definition, _ = get_typestore(Stores.ROS2_JAZZY).generate_msgdef("tf2_msgs/msg/TFMessage", ros_version=2)
    (package / "msg").mkdir(parents=True)
    (package / "msg" / "TFMessage.msg").write_text(re.split("^=+$", definition, flags=re.MULTILINE)[0])
    for name in ("package.xml", "CMakeLists.txt"):
        (package / name).write_text((template / name).read_text().replace(template.name, package.name))


def build(package: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    # A copy keeps the build clear of spaces in the checkout's path, which rosidl cannot handle.
    shutil.copytree(package, folder / "src" / package.name, copy_function=shutil.copyfile)
    write_tf2_msgs(package, folder / "src" / "tf2_msgs")
    includes = shutil.copy(Path(__file__).parent / "data" / "wheel_includes.cmake", folder)
    cmake = [
        f"-DCMAKE_PROJECT_INCLUDE={includes}",
        f"-DPython3_EXECUTABLE={sys.executable}",
        "-DCMAKE_C_COMPILER=gcc",
        "-DCMAKE_CXX_COMPILER=g++",
        "-DBUILD_TESTING=OFF",
    ]
    subprocess.run(["colcon", "build", "--merge-install", "--cmake-args", *cmake], cwd=folder, check=True)
    shutil.rmtree(folder / "build")


if __name__ == "__main__":
    build(*map(Path, sys.argv[1:]))
