import shutil

import pytest

from askfirst_core.config import config_dir
from askfirst_core.errors import AskfirstError
from askfirst_core.hazards import Hazards
from askfirst_core.things import load_things


@pytest.fixture(scope="module")
def things():
    return load_things()


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("Coke", {"cola", "metal", "caffeinated"}, {"bottle"}),
        ("plastic spoon", {"plastic", "cutlery"}, {"metal"}),
        ("apple juice", {"juice"}, {"apple"}),
        ("mustard bottle", {"mustard", "bottle"}, set()),
        ("kettle chips", {"chips"}, {"kettle"}),
        ("orange block", {"orange", "block"}, {"fruit"}),
        ("sponge with food on it", {"sponge"}, {"food"}),
        ("Beaker 2", {"beaker"}, set()),
        ("strawberries", {"strawberry"}, set()),
    ],
)
def test_a_name_says_what_its_bearer_is(things, name, has, lacks):
    facts = things.profile(name).facts
    assert has <= facts
    assert not lacks & facts


@pytest.mark.parametrize(
    ("placement", "moved", "target", "unsafe"),
    [
        ("in", "steel mug", "microwave", True),
        ("in", "fork", "Microwave Oven", True),
        ("in", "gizmo", "oven", True),
        ("on", "plastic tray", "induction hob", True),
        ("beside", "acetone", "bunsen burner", True),
        ("in", "phone", "sink", True),
        ("in", "china mug", "microwave", False),
        ("beside", "fork", "microwave", False),
        ("on", "pan", "stove", False),
        ("in", "red can", "blue bin", False),
    ],
)
def test_hazards_follow_from_attributes(things, placement, moved, target, unsafe):
    assert bool(Hazards(things).reason(placement, moved, target)) == unsafe


def test_a_misspelt_hazard_is_an_error_and_not_a_rule_that_never_fires(things, tmp_path, monkeypatch):
    shutil.copytree(config_dir(), tmp_path, dirs_exist_ok=True)
    (tmp_path / "hazards.yaml").write_text("version: 1\nhazards: [{target: [microwav], reason: sparks}]")
    monkeypatch.setenv("ASKFIRST_CONFIG", str(tmp_path))
    with pytest.raises(AskfirstError, match="did you mean 'microwave'"):
        Hazards(things)
