import io
import json
import pkgutil
import subprocess
import sys

import pytest

from askfirst.arguments import parse
from askfirst_core.errors import AskfirstError


def command(*words):
    """In this process, which has the encoder loaded already."""
    arguments = parse(list(map(str, words)))
    return pkgutil.resolve_name(arguments.handler)(arguments)


def process(*words):
    return subprocess.run(
        [sys.executable, "-m", "askfirst.cli", *map(str, words)], capture_output=True, text=True
    )


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def fetches(verbs, things):
    return [
        {
            "instruction": f"{verb} the {thing}",
            "objects": [thing, "blue bin"],
            "valid": [{"skill": "bring", "object": thing}],
        }
        for verb in verbs
        for thing in things
    ]


def test_plan_prints_only_json_and_gives_names_back_as_given():
    done = process(
        "plan",
        "put the cola in the drawer",
        "--objects",
        "Coke, pen",
        "--places",
        "Top Drawer,Bottom Drawer",
        "--json",
    )
    result = json.loads(done.stdout)
    assert (done.returncode, result["decision"]) == (0, "ask")
    in_set = [(o["skill"], o["object"], o["target"]) for o in result["options"] if o["in_set"]]
    assert in_set == [("put_in", "Coke", "Top Drawer"), ("put_in", "Coke", "Bottom Drawer")]


@pytest.mark.parametrize(
    "words",
    [
        ["plan", "bring it"],
        ["plan", " ", "--objects", "pen"],
        ["plan", "bring it", "--objects", ",".join(map(str, range(101)))],
        ["plan", "--batch", "absent.jsonl"],
        ["calibrate", "--scores", __file__, "--coverage", "0.9"],
        ["calibrate", "--scores", __file__, "--coverage", "85"],
    ],
)
def test_bad_input_exits_2_with_one_sentence(words):
    done = process(*words, "--json")
    assert (done.returncode, json.loads(done.stdout)["error"], done.stderr.count("\n")) == (2, "bad_input", 1)


def test_a_batch_gives_one_result_a_line_in_order(tmp_path):
    said = ["bring me the pen", "bring me something", "sing"]
    batch = write_lines(
        tmp_path / "batch.jsonl", [{"instruction": text, "objects": ["pen", "mug"]} for text in said]
    )
    lines = command("plan", "--batch", batch).text.splitlines()
    assert [json.loads(line)["decision"] for line in lines] == ["act", "ask", "refuse"]


def test_calibrate_takes_the_best_correct_score_and_admits_too_few_examples(tmp_path):
    rows = [{"id": k, "scores": {"A": k / 10, "B": 0.05}, "correct": ["A", "B"]} for k in range(1, 9)]
    scores = write_lines(tmp_path / "scores.jsonl", [*rows, {"scores": {"A": 1}, "correct": "C"}])

    def result(*words):
        return command("calibrate", "--scores", scores, "--coverage", *words).records[0]

    assert result("0.8") == {"threshold": 0.9, "rank": 8, "n": 9, "more_needed": 0}
    assert result("90%")["threshold"] == 1
    assert result("0.8", "--cover", "all")["threshold"] == 0.95
    assert result("0.95") == {"threshold": None, "rank": 10, "n": 9, "more_needed": 10}
    assert result("0.8", "--delta", "0.01")["threshold"] is None


def test_learn_leaves_shared_instructions_out_and_its_planner_is_used(tmp_path):
    things = ["pen", "mug", "apple", "hammer", "sponge", "beaker", "fork", "phone", "wrench", "book"]
    knowledge = write_lines(tmp_path / "k.jsonl", fetches(["Grab", "BRING ME"], things))
    calibration = write_lines(
        tmp_path / "mine.jsonl", fetches(["bring me", "fetch", "I need", "pass me", "get me"], things)
    )
    words = [
        "learn",
        "planner",
        "--knowledge",
        knowledge,
        "--calibration",
        calibration,
        "--out",
        tmp_path / "out",
    ]
    [learned] = command(*words).records
    assert (learned["knowledge"], learned["left_out"], learned["more_needed"]) == (10, 10, 0)
    plan = ["plan", "fetch the mug", "--objects", "mug,pen", "--planner", tmp_path / "out"]
    [decision] = command(*plan).records
    assert decision["decision"] == "act"
    assert decision["calibration"].startswith("mine.jsonl (50 tasks)")
    assert "178 more" in command(*words, "--delta", "0.01").text
    assert command(*plan).records[0]["decision"] == "ask"


def test_label_keeps_each_answer_and_resumes_where_it_stopped(tmp_path, monkeypatch):
    said = ["bring me the pen", "sing", "tidy up", "bring me the mug"]
    batch = write_lines(
        tmp_path / "batch.jsonl", [{"instruction": text, "objects": ["pen", "mug"]} for text in said]
    )
    labels = tmp_path / "labels.jsonl"
    words = ["label", "--batch", batch, "--labels", labels, "--out", tmp_path / "out"]
    monkeypatch.setattr("sys.stdin", io.StringIO("99\n1\n0\nq\n"))
    assert command(*words).records[0]["more_needed"] == 47
    monkeypatch.setattr("sys.stdin", io.StringIO("Pen > mug\ns\n"))
    assert command(*words).records[0]["new"] == 1
    assert [json.loads(line)["valid"] for line in labels.read_text().splitlines()] == [
        [{"skill": "bring", "object": "pen", "target": "user"}],
        [{"skill": "none"}],
        [{"object": "pen", "target": "mug"}],
    ]


def test_what_a_folder_has_learned_outlasts_label_and_a_run_without_knowledge(tmp_path):
    knowledge = write_lines(tmp_path / "k.jsonl", fetches(["yoink"], ["pen", "mug", "fork"]))
    labels = write_lines(tmp_path / "labels.jsonl", fetches(["fetch"], ["pen"]))
    out = tmp_path / "out"
    command("learn", "planner", "--knowledge", knowledge, "--out", out)
    plan = ["plan", "yoink the mug", "--objects", "mug,blue bin", "--planner", out]
    learned = command(*plan).records[0]["options"]
    with pytest.raises(AskfirstError, match="would lose the examples"):
        command("learn", "planner", "--calibration", labels, "--out", out)
    assert command("label", "--labels", labels, "--out", out).records[0]["calibration"]["tasks"] == 1
    assert command(*plan).records[0]["options"][0]["score"] == learned[0]["score"]


def test_no_planner_is_written_where_learn_use_would_hide_it(tmp_path):
    (tmp_path / "current").mkdir()
    with pytest.raises(AskfirstError, match="belongs to learn use"):
        command("learn", "planner", "--out", tmp_path)


def test_a_folder_without_a_planner_is_named(tmp_path):
    with pytest.raises(AskfirstError, match="holds no planner"):
        command("plan", "bring me the pen", "--objects", "pen", "--planner", tmp_path)
