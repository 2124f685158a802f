import shutil

import numpy as np
import pytest

from askfirst_core.archives import read_archive
from askfirst_core.config import config_dir
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.hazards import Hazards
from askfirst_core.robot import load_robot
from askfirst_core.skills import load_skills
from askfirst_core.things import load_things

SKILL = """version: 1
skills:
  put_on:
    phrase: put {object} on {target}
    effect: "on"
    motions: [{hold: object, target: "on", depth_m: -0.003}]
"""
HAZARD = (
    "version: 1\nhazards:\n- {target: [microwave], object: [metal, egg], placement: [in], reason: sparks}\n"
)


@pytest.fixture(scope="module")
def things():
    return load_things()


@pytest.fixture
def write(tmp_path, monkeypatch):
    shutil.copytree(config_dir() / "robots", tmp_path / "robots")
    monkeypatch.setenv("ASKFIRST_CONFIG", str(tmp_path))
    return lambda name, text: (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)


@pytest.mark.parametrize(
    "typed",
    [
        SKILL.replace('"', ""),
        SKILL.replace('"on"', "On").replace("put_on", "Put On").replace("hold: object", "Hold: OBJECT"),
        SKILL.replace("version: 1", 'version: "1"').replace("-0.003", "-3e-3"),
        SKILL.replace(" ", "\N{NO-BREAK SPACE}"),
        "\ufeff# Ours\r\n---\r\n" + SKILL.replace("\n", "\r\n\r\n"),
        SKILL.encode("utf-16"),
    ],
)
def test_skills_as_people_type_them_read_alike(write, typed):
    write("skills.yaml", SKILL)
    clean = load_skills()
    write("skills.yaml", typed)
    assert load_skills() == clean
    assert clean["put_on"].motions[0].depth_m == -0.003


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("# Nothing yet", "is empty"),
        (SKILL.replace("effect", "efect"), "did you mean 'effect'"),
        (SKILL.replace("hold: object", "hold: objet"), "did you mean 'object'"),
        (SKILL.replace("{target}", "{taget}"), "did you mean '{target}'"),
        (SKILL.replace("{object}", "it"), "needs the slot {object}"),
        (SKILL.replace("    effect", "\teffect"), "line 5: .*spaces in place of the tab"),
        (SKILL + "    Effect: in", "line 7: .*given twice"),
        (SKILL.replace("1\n", "2\nnovelty: 1\n"), "version is '2', and this askfirst reads only version 1"),
        (SKILL.replace("-0.003", "2024-13-01"), "depth_m: .*valid number"),
        (SKILL.replace("-0.003", "!!float deep"), "not valid YAML"),
        ("skills: &all {put_on: *all}", "contains itself"),
        ("skills: " + "[" * 5000, "nested deeper than the limit"),
        (SKILL.replace("put {", "pos\xe9 {").encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_bad_file_names_its_cause(write, typed, cause):
    write("skills.yaml", typed)
    with pytest.raises(AskfirstError, match=cause) as caught:
        load_skills()
    assert caught.value.code is Code.BAD_INPUT


def test_a_hazard_needs_no_brackets(things, write):
    write(
        "hazards.yaml",
        "version: 1\nhazards:\n- target: Microwave\n  object: metal, egg\n  placement: In; on\n  reason: no",
    )
    assert Hazards(things).reason("on", "egg", "microwave") == "no"


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [("sparks", "''", "reason"), ("[microwave]", "[]", "target"), ("[in]", "[]", "placement")],
)
def test_a_hazard_that_could_never_stop_anything_is_an_error(things, write, old, new, key):
    write("hazards.yaml", HAZARD.replace(old, new))
    with pytest.raises(AskfirstError, match=f"hazards #1, {key}"):
        Hazards(things)


def test_a_profiles_values_are_what_was_typed(write):
    write(
        "robots/mine.yaml",
        "extends: ur5e\nfirst_contact: No\nxacro: {fake: true, port: 010, built: 2024-01-02}",
    )
    robot = load_robot("mine")
    assert not robot.first_contact
    assert robot.xacro == {"fake": "true", "port": "010", "built": "2024-01-02"}


def test_a_profile_cannot_give_a_limit_twice(write):
    write("robots/mine.yaml", "extends: ur5e\narm: {speed_scale: 0.1, Speed_Scale: 1}")
    with pytest.raises(AskfirstError, match="given twice"):
        load_robot("mine")


def test_an_archive_that_is_damaged_anywhere_is_named_or_still_right(tmp_path):
    np.savez_compressed(path := tmp_path / "a.npz", version=1, values=np.arange(50))
    whole = path.read_bytes()
    for at in range(0, len(whole), 3):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            path.write_bytes(content)
            try:
                arrays = read_archive(path, 1, "gallery", "make it again")
            except AskfirstError as error:
                assert str(path) in error.message
            else:
                assert all(values.tolist() == list(range(50)) for values in arrays.values())


def test_a_later_archive_asks_for_an_upgrade(tmp_path):
    np.savez(tmp_path / "a.npz", version=2)
    with pytest.raises(AskfirstError, match="upgrade askfirst"):
        read_archive(tmp_path / "a.npz", 1, "gallery", "make it again")
