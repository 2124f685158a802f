"""Learning from an operator's answers and corrections."""

import argparse
import random
from dataclasses import replace

import pytest

from askfirst.commands import learn_use
from askfirst_core.errors import AskfirstError
from askfirst_core.scene import SceneObject
from askfirst_core.storage import write_atomically
from askfirst_learning.planner.fitting import score_all
from askfirst_learning.use.learner import Learner
from askfirst_learning.use.uses import Use, with_corrections
from askfirst_learning.use.words import glossary_from
from introplan_planner.calibration import Goal
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.files.datasets import as_line, read_examples
from introplan_planner.glossary import in_plain_words
from introplan_planner.loading import EXAMPLES_FILE, in_force, load_planner, local_planner, save_planner
from introplan_planner.on_duty import PlannerOnDuty
from introplan_planner.planner import Verdict
from introplan_planner.situation import Situation

NAMES = ["red block", "blue block", "yellow ball", "orange can", "green bowl", "gray bin"]
BLOCKS = tuple(Step("bring", name, "user") for name in NAMES[:2])


def said(text, names=NAMES):
    return Situation.from_names(text, names)


def corrected(word, names, start=0):
    """Each time it is refused, and then asked for by its name."""
    return [
        use
        for number, name in enumerate(names, start)
        for use in (
            Use(1000 * number, said(f"bring me the {word}"), "refused"),
            Use(1000 * number + 9, said(f"bring me the {name}"), "done", step=Step("bring", name, "user")),
        )
    ]


def answered(text, choices):
    return [Use(1000 * n, said(text), "done", BLOCKS, BLOCKS[k], True) for n, k in enumerate(choices)]


@pytest.fixture(scope="module")
def plain():
    return local_planner()


@pytest.fixture
def base(plain, tmp_path):
    """A planner that a user has calibrated on a few examples."""
    examples = [Example(said(f"bring me the {name}"), (Step("bring", name, "user"),)) for name in NAMES[:4]]
    examples += [Example(said("bring me the nugget"), NOTHING)]
    save_planner(
        plain.calibrated_on(examples, score_all(plain, examples), Goal(coverage=0.6, risk=0.2), "mine"),
        tmp_path / "base",
    )
    write_atomically(tmp_path / "base" / EXAMPLES_FILE, b"".join(map(as_line, examples)))
    return tmp_path / "base"


@pytest.fixture
def learner(base, tmp_path):
    learner = Learner(tmp_path / "learned", print)
    learner.memory = learner.memory.model_copy(update={"base": base})
    return learner


@pytest.mark.parametrize(
    ("uses", "learned"),
    [
        (corrected("widget", ["red block"] * 3), {"widget": "red block"}),
        (corrected("spacer", ["yellow ball"] * 3), {"spacer": "yellow ball"}),
        (corrected("widget", ["red block", "blue block"] * 3), {"widget": "block"}),
        (corrected("widget", ["red block"] * 2), {}),
        (corrected("widget", ["red block", "yellow ball", "orange can"] * 3), {}),
        (corrected("banana", ["red block"] * 5), {}),
        (answered("bring me the block", [0] * 12), {}),
        (answered("bring me the cherry block", [0, 0, 1, 0, 1, 1, 0, 0]), {}),
        (answered("bring me the cherry block", [0] * 7), {"cherry block": "red block"}),
    ],
)
def test_a_word_is_learned_only_from_more_agreement_than_chance_gives(plain, uses, learned):
    assert glossary_from(with_corrections(uses), plain.language, {}) == learned


def test_a_later_task_or_one_on_another_table_is_no_correction():
    refused, then = corrected("widget", ["red block"])
    for other in (replace(then, at=500), replace(then, situation=said("bring me the red block", NAMES[:3]))):
        assert next(with_corrections([refused, other])).step is None


def test_a_correction_names_a_twin_only_if_it_stayed_put_and_is_never_part_of_a_longer_task():
    def use(ids, outcome, **rest):
        return Use(
            0, Situation("bring me it", tuple(SceneObject(one, "red block") for one in ids)), outcome, **rest
        )

    refused, first = use("ab", "refused"), Step("bring", "a", "user")
    assert next(with_corrections([refused, use("ab", "done", step=first)])).step == first
    assert next(with_corrections([refused, use("ab", "done", step=first, whole=False)])).step is None
    assert next(with_corrections([refused, use("cb", "done", step=Step("bring", "c", "user"))])).step is None


def test_a_word_is_replaced_whole_in_any_case_or_number_unless_something_in_view_has_that_name():
    words = {"test piece": "red block", "bin": "x", "tote": r"\1 bin"}
    assert in_plain_words("Test-Pieces in the tote, not the totem bin", words, said("x")) == (
        r"red blocks in the \1 bin, not the totem bin"
    )


def test_an_update_is_calibrated_swapped_in_listed_exported_and_undone(learner, tmp_path):
    learner.update()
    first = in_force(learner.folder)
    learner.memory.uses.extend(corrected("widget", ["red block"] * 3))
    learner.update()
    learner.save()
    planner = load_planner(learner.folder)
    assert (planner.calibrated, in_force(learner.folder) != first, first.exists()) == (True, True, True)
    assert not replace(planner, glossary={}).calibrated
    assert [one.object_id for one in planner.decide(said("bring me the widget")).offered] == ["red block"]

    arguments = argparse.Namespace(folder=learner.folder, word="Widget", file=tmp_path / "out.jsonl")
    assert learn_use.list_(arguments).records[0]["words"] == {"widget": "red block"}
    learn_use.export(arguments)
    assert [one.valid for one in read_examples(arguments.file)] == [BLOCKS[:1]] * 3
    assert learn_use.undo(arguments).records[0]["words"] == {}
    assert Learner(learner.folder, print).update().planner.glossary == {}
    with pytest.raises(AskfirstError, match="Nothing has been learned"):
        learn_use.undo(arguments)


def test_words_that_do_worse_on_held_out_examples_are_kept_back(learner):
    learner.update()
    learner.memory.uses.extend(corrected("nugget", ["red block"] * 3))
    update = learner.update()
    assert (update.planner.glossary, "misreads 1" in update.kept_back) == ({}, True)


def test_spot_checks_calibrate_once_they_are_enough_and_teach_no_words(learner):
    checks = [replace(use, audit=True) for use in corrected("widget", ["red block"] * 3)]
    learner.memory.uses.extend(checks[:2])
    assert learner.update().planner.basis.startswith("mine (5 tasks)")
    learner.memory.uses.extend(checks[2:])
    planner = learner.update().planner
    assert (planner.basis.startswith("spot checks (6 tasks)"), planner.glossary) == (True, {})


def test_a_share_of_sure_decisions_is_confirmed_and_a_draw_holds_while_the_executor_repeats_itself(tmp_path):
    now, clear = [0.0], said("bring me the red block")
    duty = PlannerOnDuty(
        replace(load_planner(), audit=0.3), tmp_path, print, lambda: now[0], random.Random(0)
    )
    drawn = []
    for _ in range(30):
        now[0] += 100
        first, again = duty.decide(clear), duty.decide(clear)
        assert (first.verdict is Verdict.ASK) == first.audit == again.audit == ("spot check" in first.reason)
        drawn.append(first.audit)
    assert 4 <= sum(drawn) <= 14
