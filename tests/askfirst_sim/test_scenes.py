import numpy as np
import pytest
import trimesh
from transforms3d.affines import compose

from askfirst_core.errors import AskfirstError, Code
from askfirst_sim.judge import Goal, faults
from askfirst_sim.scenes import load_scene

BLOCK = "{name: a, model: block, color: red, xy: [0.45, -0.1]}"
BOWL = "{name: b, model: bowl, color: green, xy: [0.5, 0.2]}"


@pytest.fixture
def scene(tmp_path):
    def scene(*entries, text=None):
        path = tmp_path / "scene.yaml"
        path.write_text(text if text is not None else "objects:\n" + "".join(f"  - {e}\n" for e in entries))
        return load_scene(path)

    return scene


def test_built_in_models_have_their_stated_sizes(scene):
    block, bowl, bin_ = scene(BLOCK, BOWL, "{name: c, model: bin, xy: [0.7, -0.3]}")
    assert block.shape.mesh.extents == pytest.approx([0.04] * 3)
    assert [*bowl.shape.mesh.extents[:2], *bin_.shape.mesh.extents[:2]] == pytest.approx([0.16] * 4)


def test_letter_case_a_byte_order_mark_and_windows_lines_do_not_matter(scene):
    (body,) = scene(text="\ufeffObjects:\r\n\r\n- {Name: 1, MODEL: Ball, Color: Dark Grey, XY: [0.5, 0]}\r\n")
    assert (body.name, body.xy_m) == ("1", (0.5, 0))


def test_a_mesh_is_found_beside_the_scene_and_centred(scene, tmp_path):
    trimesh.creation.box((0.1, 0.02, 0.03)).apply_translation((0.08, 0.05, 1)).export(tmp_path / "bar.stl")
    (body,) = scene("{name: c, mesh: bar.stl, mass: 0.07, xy: [0.6, 0]}")
    assert body.shape.mesh.bounds.mean(axis=0) == pytest.approx((0, 0, 0), abs=1e-6)
    assert body.shape.mass_kg == 0.07


def test_objects_at_one_place_stand_in_or_on_each_other(scene):
    inside, _, _, on_top = scene(
        "{name: c, model: block, xy: [0.5, 0.2]}", BOWL, BLOCK, BLOCK.replace("a,", "d,")
    )
    assert (inside.base_m, on_top.base_m) == pytest.approx((0.004, 0.04), abs=0.001)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([BLOCK.replace("color", "colour")], "did you mean 'color'"),
        ([BLOCK.replace("block", "blok")], "did you mean 'block'"),
        ([BLOCK.replace("red", "rde")], "unknown color 'rde'"),
        ([BLOCK.replace("0.45, -0.1", "450, -100")], "off the table"),
        ([BLOCK.replace("0.45", "0,45")], "xy"),
        ([BLOCK.replace("0.45", ".nan")], "finite"),
        ([BLOCK.replace("red", "red, color: blue")], "'color' is given twice"),
        ([BLOCK, BOWL.replace("b,", "a,")], "two objects are named 'a'"),
        ([BLOCK, BOWL.replace("0.5, 0.2", "0.54, -0.1")], "overlap"),
        (["{name: c, mesh: absent.obj, xy: [0.6, 0]}"], "does not exist"),
        (["{name: c, mesh: scene.yaml, xy: [0.6, 0]}"], "not a readable"),
        (["{name: c, xy: [0.6, 0]}"], "either model or mesh"),
        (["{name: c"], "not valid YAML"),
        ([BLOCK] * 41, "at most 40"),
    ],
)
def test_a_bad_scene_names_its_cause(scene, entries, cause):
    with pytest.raises(AskfirstError, match=cause) as caught:
        scene(*entries)
    assert caught.value.code is Code.BAD_INPUT


def test_a_mesh_in_millimetres_is_refused(scene, tmp_path):
    trimesh.creation.box((100, 20, 30)).export(tmp_path / "bar.stl")
    with pytest.raises(AskfirstError, match="metres"):
        scene("{name: c, mesh: bar.stl, xy: [0.6, 0]}")


@pytest.mark.parametrize(
    ("block", "bowl", "expected"),
    [
        ((0.5, 0.2, 0.024), (0.5, 0.2, 0.026), []),
        ((0.5, 0.09, 0.02), (0.5, 0.2, 0.026), ["a is not in b"]),
        ((0.5, 0.2, 0.15), (0.5, 0.2, 0.026), ["a is not in b"]),
        ((0.5, 0.2, 0.024), (0.53, 0.2, 0.026), ["b moved 30 mm"]),
    ],
)
def test_the_judge_accepts_only_the_goal(scene, block, bowl, expected):
    def poses(*centers):
        return {name: compose(c, np.eye(3), np.ones(3)) for name, c in zip("ab", centers, strict=True)}

    before = poses((0.45, -0.1, 0.02), (0.5, 0.2, 0.026))
    assert faults(scene(BLOCK, BOWL), before, poses(block, bowl), Goal("a", "in", "b")) == expected
