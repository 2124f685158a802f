"""Input far past each limit is refused at once, by a process that has little memory to spare."""

import json
import resource
import struct
import subprocess
import sys
import time
import zipfile
import zlib
from pathlib import Path

import numpy as np
import OpenEXR
import psutil
import pytest
from PIL import Image
from sensor_msgs.msg import Image as ImageMessage

from askfirst_core.archives import read_archive
from askfirst_core.errors import AskfirstError
from askfirst_core.pictures import from_jpeg, jpeg
from askfirst_core.robot import load_robot
from askfirst_core.ros.images import color_from_msg
from askfirst_sim.meshes import load_mesh
from introplan_planner.files.datasets import read_situations
from introplan_planner.help_requests import Picture, Request
from introplan_planner.situation import Situation
from moka_affordance.frame_files import read_frame
from moka_affordance.frames import Intrinsics

SPARE_BYTES = 200_000_000


def png(side):
    """Only its header is that of a huge picture; a decoder would reserve all the pixels on its word."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 16, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + zlib.compress(bytes(99))) + chunk(b"IEND")


def file(name, content, size=None):
    with Path(name).open("wb") as opened:
        opened.write(content.encode() if isinstance(content, str) else content)
        opened.truncate(size)  # Sparse.
    return Path(name)


def depth(path):
    Image.new("RGB", (40, 30)).save("color.png")
    read_frame(Path("color.png"), path, Intrinsics(50, 50, 20, 15))


def npy():
    with Path("d.npy").open("wb") as opened:
        np.lib.format.write_array_header_1_0(
            opened, {"descr": "<f4", "fortran_order": False, "shape": (6000, 6000)}
        )
        opened.truncate(opened.tell() + 4 * 6000**2)
    return Path("d.npy")


def exr():
    OpenEXR.File({}, {"Z": np.ones((4, 4), np.float32)}).write("d.exr")
    small, huge = (b"dataWindow\0box2i\0" + struct.pack("<5i", 16, 0, 0, last, last) for last in (3, 19999))
    return file("d.exr", Path("d.exr").read_bytes().replace(small, huge), 100_000)


def huge_jpeg():
    small, huge = (b"\x08" + struct.pack(">HH", side, side) + b"\x03" for side in (8, 9000))
    return jpeg(np.zeros((8, 8, 3), np.uint8)).replace(small, huge)


def mesh():
    file("skin.png", png(9000))
    file("m.mtl", "newmtl skin\nmap_Kd skin.png\n")
    triangle = "v 0 0 0\nv .1 0 0\nv 0 .1 .1\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3\n"
    load_mesh(file("m.obj", f"mtllib m.mtl\n{triangle}"), None)


def archive():
    with zipfile.ZipFile("a.npz", "w") as opened:
        opened.writestr("version.npy", b"")
        opened.filelist[0].file_size = 10**9
    read_archive(Path("a.npz"), 1, "gallery", "make it again")


def question(picture=b"", reason=""):
    request = Request("", Situation("?", ()), "Where?", reason, [], 1.0, False, Picture("", picture), True)
    request.require_answerable()


def batch(**fields):
    read_situations(file("b.jsonl", json.dumps({"instruction": "go", "objects": ["pen"]} | fields)))


NAMES = "|".join(map(str, range(100)))
ALIASES = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{x: *a{n}, y: *a{n}}}\n" for n in range(40))
CASES = {
    "instruction": lambda: batch(instruction="go " * 3_000_000),
    "objects": lambda: batch(objects=["a"] * 2_000_000),
    "objects in one text": lambda: batch(objects="ab," * 4_000_000),
    "steps of a row": lambda: read_situations(
        file("b.csv", f"instruction,objects,object,target,tool\ngo,pen,{NAMES},{NAMES},{NAMES}")
    ),
    "batch file": lambda: read_situations(file("b.jsonl", "{", 10**10)),
    "YAML file": lambda: load_robot(str(file("r.yaml", "a:", 10**10))),
    "YAML aliases": lambda: load_robot(str(file("r.yaml", ALIASES))),
    "archive": archive,
    "PNG": lambda: depth(file("d.png", png(12_000))),
    "PNG past Pillow's own limit": lambda: depth(file("d.png", png(30_000))),
    "NPY": lambda: depth(npy()),
    "EXR": lambda: depth(exr()),
    "ROS image": lambda: color_from_msg(
        ImageMessage(height=30_000, width=30_000, step=90_000, encoding="rgb8")
    ),
    "recorded picture": lambda: from_jpeg(huge_jpeg()),
    "mesh texture": mesh,
    "question's picture": lambda: question(png(30_000)),
    "question's picture file": lambda: question(bytes(9_000_000)),
    "question's reason": lambda: question(jpeg(np.zeros((8, 8, 3), np.uint8)), "x" * 10**7),
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    return json.loads(subprocess.check_output([sys.executable, __file__], cwd=folder, timeout=120))


@pytest.mark.parametrize("case", CASES)
def test_input_past_a_limit_is_refused_before_it_costs_time_or_memory(refusals, case):
    message, cpu_s = refusals[case]
    assert "limit" in message or "more than 8 MB" in message
    assert cpu_s < 1


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + SPARE_BYTES,) * 2)
    found = {}
    for name, attempt in CASES.items():
        started_s = time.process_time()
        with pytest.raises(AskfirstError) as caught:
            attempt()
        found[name] = caught.value.message, time.process_time() - started_s
    print(json.dumps(found))
