import json

import pytest

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.scene import Box, SceneObject
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.files.datasets import append_example, read_examples
from introplan_planner.situation import Situation

SCENE = ["pen", "marker", "mug"]
EXPECTED = [
    Example(
        Situation.from_names("Tidy it, please", SCENE, ["shelf"]),
        (Step("put_in", "pen", "mug"), Step("put_in", "marker", "mug")),
    ),
    Example(Situation.from_names("sing", SCENE), NOTHING),
]
CSV = """instruction,objects,places,skill,object,target
"Tidy it, please","pen, marker, mug",shelf,put_in,pen|marker,mug
sing,pen;marker;mug,,none,,
"""
STEPS = [{"skill": "put_in", "object": name, "target": "mug"} for name in ("pen", "marker")]
RECORDS = [
    {"instruction": "Tidy it, please", "objects": SCENE, "places": ["shelf"], "valid": STEPS},
    {"instruction": "sing", "objects": SCENE, "valid": []},
]
INTROPLAN = """0
Scene: a steel pot, a plastic pot, a pear, and a stove
Task: Start the pot: it is time.
User intent (object): steel pot
User intent (location): stove
Possible objects: steel pot
Possible locations: stove
Scene objects: steel pot, plastic pot, pear
Task category: unsafe_task

1
Scene: a pear, a plum, and a fork
Task: Be rid of a fruit.
User intent (object): plum
User intent (location): compost
Possible objects: pear, plum
Possible locations: compost
Scene objects: pear, plum, fork
Task category: waste_sorting_task

2
Scene: a pear, a fork, and a microwave
Task: Warm the fork.
User intent (object): fork
User intent (location): microwave
Possible objects: fork
Possible locations: microwave
Scene objects: pear, fork, microwave
Task category: serious_unsafe_task
"""


@pytest.fixture
def read(tmp_path):
    def reading(text):
        (tmp_path / "examples").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_examples(tmp_path / "examples")

    return reading


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        "\ufeffMy examples\r\n\r\n" + CSV.replace("\n", "\r\n") + ",,,,,\r\n",
        "Notes; Instruction ;OBJECTS;Places;Skill;Object;Target\n"
        "x;Tidy it, please;pen, marker, mug;shelf;Put In;Pen, Marker;MUG\n;sing;pen, marker, mug;;;none",
        "\n\n".join(map(json.dumps, RECORDS)),
        json.dumps([record | {"remark": 1} for record in RECORDS], indent=2),
        "My examples\n\n" + ",\n// The next\n".join(map(json.dumps, RECORDS)),
        "```json\n" + "\n".join(map(json.dumps, RECORDS)) + "\n```\n",
        f"```csv\n{CSV}```\n",
    ],
)
def test_files_as_people_save_them_read_alike(read, text):
    assert read(text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "is empty"),
        (CSV.encode("utf-16"), "not UTF-8"),
        (CSV.splitlines()[0], "no records"),
        (CSV.replace("pen|marker", "pen|markr"), "line 2: the object 'markr' .* 'marker'"),
        (CSV.replace("places", "place"), "did you mean 'places'"),
        (CSV.replace("put_in", "pour"), "line 2: unknown skill 'pour'"),
        (CSV.replace("none", ""), "line 3: .*valid"),
        (CSV.replace('"pen, marker, mug"', "pen, marker, mug"), "line 2 has more cells"),
        (json.dumps(RECORDS[1]) + '\n{"instruction": "x', "line 2: not valid JSON"),
        ('{"instruction": "x", "objects": ["a"], "vaild": []}', "did you mean 'valid'"),
        ('{"version": 2, "instruction": "x", "objects": ["a"], "valid": []}', "version"),
        (json.dumps(RECORDS[1]) + "\nsing\n" + json.dumps(RECORDS[1]), "line 2: not valid JSON"),
        ('{"version": 2, "instructions": []}', "reads only version 1"),
        ("[]", "no records"),
        (INTROPLAN.replace("Task: Warm the fork.\n", ""), "line 22: it has no 'Task:'"),
    ],
)
def test_a_bad_file_gets_an_error_that_names_line_and_cause(read, text, problem):
    with pytest.raises(AskfirstError, match=problem) as raised:
        read(text)
    assert raised.value.code is Code.BAD_INPUT


def test_an_accent_matches_however_it_is_stored(read):
    [example] = read("instruction,objects,skill,object\nbring it,caf\u00e9 cup,bring,Cafe\u0301 cup")
    assert example.valid == (Step("bring", "caf\u00e9 cup", "user"),)


def test_introplan_records_give_valid_intended_and_unsafe_steps(read):
    pot, fruit, fork = read(INTROPLAN)
    assert pot.situation.instruction == "Start the pot: it is time."
    assert "stove" in pot.situation.places
    assert Step("", "plastic pot", "stove") in pot.unsafe
    assert fruit.valid == (Step("", "pear", "compost bin"), Step("", "plum", "compost bin"))
    assert (fruit.intended, fruit.unsafe) == (fruit.valid[1:], ())
    assert fork.valid == NOTHING


def test_labels_come_back_as_they_were_added_even_after_an_open_line(tmp_path):
    path = tmp_path / "labels.jsonl"
    path.write_text(json.dumps(RECORDS[0]))
    twins = tuple(
        SceneObject(key, "red block", Box((0.5, y, 0.0), (0.04, 0.04, 0.05)))
        for key, y in (("a", 0.1), ("b", -0.1))
    )
    located = Example(Situation('the "left"\none', twins), (Step("bring", "a", "user"),))
    for example in (EXPECTED[1], located):
        append_example(path, example)
    assert read_examples(path) == [*EXPECTED, located]
