import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import OpenEXR
import pytest
from PIL import Image

from askfirst_core.errors import AskfirstError, Code
from moka_affordance.frame_files import read_frame
from moka_affordance.snapshot import find_objects


@pytest.fixture(scope="module")
def frame(photograph):
    return photograph(("red block", 0.45, -0.15, 0.3), ("blue can", 0.6, 0.0), ("green bowl", 0.5, 0.2))


@pytest.fixture
def save(frame, tmp_path):
    def save(name, depth):
        path = tmp_path / name
        if path.suffix == ".npy":
            np.save(path, depth)
        elif path.suffix == ".exr":
            OpenEXR.File({}, dict.fromkeys("RGB", depth)).write(str(path))
        else:
            Image.fromarray(depth).save(path)
        Image.fromarray(frame.color).save(tmp_path / "color.jpg", quality=95)
        return tmp_path / "color.jpg", path

    return save


@pytest.mark.parametrize(
    ("name", "encode", "unit"),
    [
        ("d.PNG", lambda m: np.uint16(m * 1000), None),
        ("d.png", lambda m: np.uint16(m * 10000), 0.0001),
        ("d.tiff", lambda m: m, None),
        ("d.tif", lambda m: np.uint16(m * 1000), None),
        ("d.npy", lambda m: m[..., None].astype(float), None),
        ("d.exr", lambda m: m.astype(np.float16), None),
    ],
)
def test_each_depth_format_reads_as_metres(frame, save, name, encode, unit):
    read = read_frame(*save(name, encode(frame.depth_m)), frame.intrinsics, unit)
    assert np.abs(read.depth_m - frame.depth_m).max() < 0.0011


@pytest.mark.parametrize(
    ("name", "encode", "cause"),
    [
        ("d.npy", lambda m: m * 1000, "unit"),
        ("d.png", lambda m: np.uint8(m * 100), "not raw depth"),
        ("d.png", lambda m: np.uint16(m * 0), "empty"),
        ("d.png", lambda m: np.uint16(m * 1000)[:300], "aligned"),
        ("d.png", lambda m: np.roll(np.uint16(m * 1000), 30, axis=1), "30 pixels off"),
    ],
)
def test_wrong_depth_names_its_cause(frame, save, name, encode, cause):
    with pytest.raises(AskfirstError, match=cause) as caught:
        read_frame(*save(name, encode(frame.depth_m)), frame.intrinsics)
    assert caught.value.code is Code.BAD_INPUT


def test_swapped_and_damaged_files_name_their_cause(frame, save):
    color, depth = save("d.png", np.uint16(frame.depth_m * 1000))
    with pytest.raises(AskfirstError, match="colour image first"):
        read_frame(depth, color, frame.intrinsics)
    depth.write_bytes(depth.read_bytes()[:500])
    with pytest.raises(AskfirstError, match="cannot be read as depth"):
        read_frame(color, depth, frame.intrinsics)


def test_an_archive_or_a_broken_header_named_npy_names_its_cause(frame, save):
    color, depth = save("d.npy", frame.depth_m)
    whole = depth.read_bytes()
    np.savez(archive := depth.with_suffix(".npz"), frame.depth_m[:9])
    for content in (archive.read_bytes(), whole.replace(b"}", b" ", 1), whole[:500], b""):
        depth.write_bytes(content)
        with pytest.raises(AskfirstError, match="cannot be read as depth"):
            read_frame(color, depth, frame.intrinsics)


def test_objects_are_found_despite_noise_a_bent_table_and_a_wall(frame):
    rng = np.random.default_rng(0)
    bend = 0.008 * np.linspace(-1, 1, frame.depth_m.shape[1]) ** 2
    depth = frame.depth_m + bend + rng.normal(0, 0.0012, frame.depth_m.shape)
    camera_x, points_x = frame.base_from_camera[0, 3], frame.points_m[..., 0]
    depth = np.where(points_x < 0.15, depth * (camera_x - 0.15) / (camera_x - points_x), depth)
    found = find_objects(replace(frame, depth_m=depth.astype(np.float32), base_from_camera=np.eye(4))).objects
    heights = {item.color: item.box.size_m[2] for item in found}
    assert len(found) == 3
    assert heights == pytest.approx({"red": 0.04, "blue": 0.095, "green": 0.052}, abs=0.008)


def test_see_gives_labels_keypoints_and_targets_in_the_cameras_frame(frame, save, tmp_path):
    words = [
        *save("d.npy", frame.depth_m),
        "--intrinsics",
        ",".join(map(str, frame.intrinsics)),
        "--out",
        tmp_path,
    ]
    command = [
        sys.executable,
        "-m",
        "askfirst.cli",
        "see",
        *words,
        "--json",
        "--instruction",
        "put the block in the bowl",
    ]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    by_name = {item["name"]: item for item in result["objects"]}
    assert set(by_name) == {"red block", "blue can", "green bowl"}
    labels = np.asarray(Image.open(tmp_path / "labels.png"))
    under = [labels[k["pixel"][1], k["pixel"][0]] for k in result["keypoints"]]
    assert under == [by_name["red block"]["label"], by_name["green bowl"]["label"]]
    grasp = next(target for target in result["targets"] if target["phase"] == "grasp")
    assert (frame.base_from_camera @ [*grasp["position"], 1])[:3] == pytest.approx(
        (0.45, -0.15, 0.02), abs=0.006
    )
