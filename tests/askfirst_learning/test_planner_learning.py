import random

import pytest

from askfirst_core.encoder import shared_encoder
from askfirst_core.things import load_things
from askfirst_learning.planner.fitting import adapted, wording
from askfirst_learning.planner.grammar import Grammar
from askfirst_learning.planner.rebuild import generated_examples, rebuild
from askfirst_learning.planner.studies import Split, Trial
from askfirst_learning.planner.tabletop import tabletop_examples
from introplan_planner.calibration import Goal
from introplan_planner.examples import NOTHING, Example, Step
from introplan_planner.loading import load_planner, save_planner
from introplan_planner.local.reader import INTENTS, ROLES
from introplan_planner.situation import Situation

SHOP = ["torque wrench", "multimeter", "hammer", "blue bin"]


@pytest.fixture(scope="module")
def shipped():
    return load_planner()


def offered(planner, instruction):
    return [
        (o.object_id, o.target_id) for o in planner.decide(Situation.from_names(instruction, SHOP)).offered
    ]


def test_the_wordings_give_every_intent_and_role_and_leave_no_markup():
    grammar = Grammar(load_things(), shared_encoder().vocabulary, random.Random(0))
    sentences = [grammar.draw() for _ in range(5000)]
    assert {sentence.intent for sentence in sentences} == set(INTENTS)
    assert {role for sentence in sentences for role in sentence.roles} == set(ROLES)
    assert not {word for sentence in sentences for word in sentence.words} & set("<>[]|_+")


def test_a_few_examples_teach_a_nickname_for_new_sentences_and_disturb_nothing_else(shipped):
    said = ["bring me the beeper", "I need the beeper", "hand me the beeper please"]
    taught = adapted(
        shipped,
        [Example(Situation.from_names(text, SHOP), (Step("bring", "multimeter", "user"),)) for text in said],
    )
    assert offered(shipped, "put the beeper in the bin") != [("multimeter", "blue bin")]
    assert offered(taught, "put the beeper in the bin") == [("multimeter", "blue bin")]
    assert offered(taught, "don't bring me the beeper") == []
    assert offered(taught, "bring me the hammer") == [("hammer", "user")]


def test_examples_can_teach_a_refusal(shipped):
    taught = adapted(
        shipped, [Example(Situation.from_names("put the multimeter in the bin", SHOP), NOTHING)] * 3
    )
    assert offered(taught, "put the multimeter in the bin") == []
    assert offered(taught, "bring me the multimeter") == [("multimeter", "user")]


def test_a_small_rebuild_gives_weights_of_its_own_that_save_and_load(shipped, tmp_path):
    rebuilt = rebuild(tmp_path, print, sentences=400, rounds=1)
    save_planner(rebuilt, tmp_path / "out")
    assert (
        load_planner(tmp_path / "out").scorer.fingerprint
        == rebuilt.scorer.fingerprint
        != shipped.scorer.fingerprint
    )


def test_unseen_splits_share_no_instruction_and_never_fit_on_test_records():
    data = Split(*(tabletop_examples(60, seed) for seed in range(3)))
    split = data.unseen(0)
    knowledge, calibration, test = (
        set(map(wording, part)) for part in (split.knowledge, split.calibration, split.test)
    )
    assert all([knowledge, calibration, test])
    assert not (knowledge & calibration or knowledge & test or calibration & test)
    assert not set(map(id, split.knowledge + split.calibration)) & set(map(id, data.test))


def test_tabletop_tasks_have_all_three_ambiguities_and_are_covered(shipped):
    calibration, test = tabletop_examples(90, 0), tabletop_examples(90, 1)
    assert {example.category for example in test if len(example.valid) > 1} == {
        "attribute",
        "number",
        "spatial",
    }
    rates = Trial.run(shipped, calibration, test).rates(Goal())
    assert rates["sr"].share >= 0.85
    assert rates["wrong_act"].share <= 0.02


def test_the_shipped_bound_holds_on_fresh_generated_tasks(shipped):
    rates = Trial.run(shipped, [], generated_examples(200, seed=99)).rates(None)
    assert rates["esr"].share >= 0.95
    assert rates["wrong_act"].share <= 0.02
