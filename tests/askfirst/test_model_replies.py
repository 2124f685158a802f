"""Whatever a model says, each reader of replies gives something valid or a named error."""

import contextlib
import json
import math
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from askfirst_core.affordance import Keypoint
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.model_client import Endpoint, ModelClient, UnusableReply
from askfirst_core.robot import load_robot
from askfirst_core.scene import Box, SceneObject
from askfirst_core.skills import load_skills
from askfirst_core.things import load_things
from askfirst_sim import camera
from introplan_planner.llm import label_scores
from introplan_planner.llm.dialogue import Dialogue
from introplan_planner.llm.knowledge import Case
from introplan_planner.llm.meanings import Meanings
from introplan_planner.llm.methods import LlmSettings
from introplan_planner.llm.scorer import LlmScorer
from introplan_planner.loading import local_planner
from introplan_planner.situation import Situation
from introplan_planner.targets import targets_of
from moka_affordance.examples import Examples
from moka_affordance.frames import Frame, Intrinsics
from moka_affordance.grounding import Grounding
from moka_affordance.local_vlm import noun_phrase
from moka_affordance.vlm_chooser import VlmChooser, preference
from plan_act_executor.steps.dialogue import Dialogue as StepDialogue
from plan_act_executor.steps.plans import Progress
from plan_act_executor.steps.table import Knowledge, Table

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)

SKILLS = load_skills()
HELLO = [{"role": "user", "content": "hello"}]
NAMES = ["red can", "gray bin", "blue brush"]
SITUATION = Situation.from_names("Bring me the can.", NAMES)

values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)
nonsense = st.text() | values.map(json.dumps) | st.none()
tokens = st.sampled_from(["A", " A", "a", "B", "B)", "C", "**", "\u0410", ""]) | st.text(max_size=3)
logprobs = st.floats(-50, 0) | st.sampled_from([-9999.0, -math.inf, math.inf, math.nan, 1e-6, 900.0])
objects = st.sampled_from(NAMES)
targets = st.sampled_from([*NAMES, "user", "left", ""])
steps = {"skill": st.sampled_from(list(SKILLS)), "object": objects, "target": targets}


class Word(BaseModel):
    word: str


class Parrot(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [self.server.choice]}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with HTTPServer(("127.0.0.1", 0), Parrot) as served:
        threading.Thread(target=served.serve_forever, args=[0.01]).start()
        yield served
        served.shutdown()


@pytest.fixture(scope="module")
def saying(server):
    """saying(text) gives a client whose model answers everything with that text."""
    client = ModelClient(Endpoint(url=f"http://127.0.0.1:{server.server_port}/v1", model="m", top_logprobs=5))

    def saying(text, alternatives=(), finish_reason="stop"):
        top = [{"token": token, "logprob": value} for token, value in alternatives]
        server.heard = []
        server.choice = {
            "finish_reason": finish_reason,
            "message": {"role": "assistant", "content": text},
            "logprobs": {
                "content": [{"top_logprobs": top}, {"top_logprobs": [{"token": "C", "logprob": 0.0}] * 2}]
            },
        }
        return client

    return saying


@pytest.fixture(scope="module")
def local():
    return local_planner()


@pytest.fixture(scope="module")
def progress():
    known = Knowledge(load_robot(), SKILLS, load_things())
    boxes = [Box((0.5, y, 0.025), (0.05, 0.05, 0.05)) for y in (-0.2, 0, 0.2)]
    table = Table(
        known, [SceneObject(name, name, box, "bin" in name) for name, box in zip(NAMES, boxes, strict=True)]
    )
    return Progress(table, table)


@contextlib.contextmanager
def or_a_model_error():
    try:
        yield
    except AskfirstError as error:
        assert error.code is Code.MODEL_ERROR


@seeded
@given(
    st.text(), st.sampled_from(["{}", " {}\n", "```json\n{}\n```", "```\n{}```\n", "```JSON\r\n{}\r\n```"])
)
@example("a ``` b", "```json\n{}\n```")
def test_json_reads_the_same_bare_or_fenced(saying, word, wrapping):
    assert saying(wrapping.format(json.dumps({"word": word}))).structured(HELLO, Word, 9).word == word


@seeded
@given(nonsense)
def test_a_reply_of_another_form_is_tried_once_more_and_then_named(saying, server, text):
    with pytest.raises(UnusableReply):
        saying(text).structured(HELLO, Word, 9)
    assert [request["max_tokens"] for request in server.heard] == [9, 9]


def test_endless_whitespace_is_reported_as_cut_off(saying):
    with pytest.raises(UnusableReply, match="cut off"):
        saying('{"word":' + " " * 5000, finish_reason="length").structured(HELLO, Word, 9)


@settings(seeded, max_examples=150)
@given(st.lists(st.tuples(tokens, logprobs), min_size=2, max_size=20), st.randoms())
def test_any_alternatives_give_a_distribution_whatever_their_order(alternatives, rng):
    result = label_scores.from_logprobs(alternatives, "ABC")
    assert result.scores.min() > 0 and result.scores.sum() == pytest.approx(1)
    assert 0 <= result.mass <= 1
    rng.shuffle(alternatives)
    assert label_scores.from_logprobs(alternatives, "ABC").scores == pytest.approx(result.scores)


@seeded
@given(st.lists(tokens | st.text(), min_size=1, max_size=10))
def test_any_samples_give_a_distribution_and_one_more_vote_never_harms_its_letter(replies):
    result = label_scores.from_samples(replies, "ABC")
    assert result.scores.min() > 0 and result.scores.sum() == pytest.approx(1) and 0 <= result.mass <= 1
    assert label_scores.from_samples([*replies, "B"], "ABC").scores[1] > result.scores[1]


@seeded
@given(tokens | nonsense, st.booleans())
def test_a_sampled_letter_is_one_of_those_offered_or_none(saying, text, scored):
    letter, shares = label_scores.ask_once(saying(text, [("A", -1), ("B", -1)]), HELLO, "AB", scored, 1.0, 0)
    assert letter in ("A", "B", "") and shares.sum() == pytest.approx(1)


def test_letters_are_scored_by_the_first_token_of_a_plain_call(saying, server):
    assert label_scores.ask_logprobs(saying("B", [("B", -0.1), ("A", -3)]), HELLO, "ABC").scores.argmax() == 1
    [request] = server.heard
    assert (request["max_tokens"], request["top_logprobs"]) == (1, 5)
    assert not request.keys() & {"tools", "response_format", "logit_bias"}


@pytest.mark.parametrize("alternatives", [[], [("A", 0.0)]])
def test_certainty_with_no_alternative_is_refused(saying, alternatives):
    with pytest.raises(AskfirstError, match="no log-probabilities"):
        label_scores.probe(saying("A", alternatives), logprobs=True)


@pytest.mark.parametrize(("first", "doubted"), [("A", False), ("The", True)])
def test_letters_that_hold_little_of_the_answer_are_doubted(saying, local, first, doubted):
    client = saying(first, [(first, -0.001), ("A", -9), ("B", -30)])
    scorer = LlmScorer(LlmSettings(endpoint=client.endpoint), client, local.scorer, SKILLS)
    assert bool(scorer.score(SITUATION).doubt) == doubted


@pytest.mark.parametrize("change", [{"top_logprobs": 20}, {"model": "newer"}])
def test_a_calibration_is_bound_to_the_model_and_its_number_of_alternatives(saying, local, change):
    client = saying("A")
    first, changed = (
        LlmScorer(
            LlmSettings(endpoint=client.endpoint.model_copy(update=update)), client, local.scorer, SKILLS
        )
        for update in ({}, change)
    )
    assert first.fingerprint != changed.fingerprint


@seeded
@given(st.fixed_dictionaries(dict.fromkeys("1234", st.fixed_dictionaries(steps))))
def test_proposals_are_distinct_steps_that_exist(saying, reply):
    case = Case(instruction="go", objects=tuple(NAMES))
    proposed = Dialogue(saying(json.dumps(reply)), SKILLS).propose(case, [])
    assert len(set(proposed)) == len(proposed)
    for skill, moved, target in proposed:
        assert moved in NAMES and moved != target and target in targets_of(SKILLS[skill], NAMES)


@seeded
@given(st.fixed_dictionaries(dict.fromkeys("AB", st.booleans() | values)).map(json.dumps) | nonsense)
def test_a_choice_is_of_offered_letters_and_free_text_is_one_line(saying, text):
    dialogue = Dialogue(saying(text), SKILLS)
    case = Case(instruction="go", objects=("pen",), options=(("bring", "pen", "user"),))
    assert "\n" not in dialogue.reason(case, []) + dialogue.say(case, [], 0) + dialogue.paraphrase("go", 0)
    with or_a_model_error():
        assert dialogue.choose(case, []) in (("A",), ("B",), ("A", "B"))


@settings(seeded, max_examples=20)
@given(st.lists(st.text() | st.sampled_from(["do nothing", "bring me the can"]), min_size=1, max_size=3))
@example([" " * 600 + "bring me the can"])
def test_samples_in_any_words_give_shares_of_steps_in_the_scene(local, samples):
    options, none = Meanings(samples, local.scorer, SITUATION).scores()
    assert all(option.object_id in NAMES for option in options)
    assert all(0 <= option.score <= 1 for option in (*options, none))
    assert sum(option.score for option in (*options, none)) >= 1 - 1e-9


@seeded
@given(
    st.lists(
        st.fixed_dictionaries(steps | {"instruction": st.text(max_size=5), "tool": objects | st.just("")}),
        max_size=2,
    ),
    st.text(),
)
def test_a_plan_has_only_steps_with_the_slots_that_their_skills_take(saying, progress, planned, reasoning):
    client = saying(json.dumps({"reasoning": reasoning, "steps": planned}))
    with or_a_model_error():
        plan = StepDialogue(client, progress.now.known).plan("go", progress, b"", 0)
        assert len(plan.steps) == len(planned) and "\n" not in plan.reasoning
        for step in plan.steps:
            assert step.object_id in NAMES and bool(step.tool_id) == bool(SKILLS[step.skill].tool)
            assert step.target_id in targets_of(SKILLS[step.skill], NAMES)


@pytest.mark.parametrize("skill", ["push", "sweep"])
def test_nothing_is_pushed_or_swept_toward_the_user(saying, progress, skill):
    step = {"instruction": "", "skill": skill, "object": "red can", "target": "user", "tool": "blue brush"}
    with pytest.raises(UnusableReply):
        StepDialogue(saying(json.dumps({"reasoning": "", "steps": [step]})), progress.now.known).plan(
            "go", progress, b"", 0
        )


@settings(seeded, max_examples=15)
@given(nonsense)
def test_nonsense_is_no_plan_no_verdict_and_no_word(saying, progress, text):
    dialogue = StepDialogue(saying(text), progress.now.known)
    for read in (
        lambda: dialogue.plan("go", progress, b"", 0),
        lambda: dialogue.judge("go", [], progress),
        lambda: dialogue.recover("go X", ["away"], [], progress),
    ):
        with pytest.raises(UnusableReply):
            read()


MARKS = [
    [Keypoint("", f"{letter}{n}", (n, n), (0.5, y, n / 100)) for n in range(2)]
    for letter, y in (("P", 0), ("Q", 0.1))
]
SWEEP = Grounding(SKILLS["sweep"].motions[0], MARKS, {"P": "brush", "Q": "litter"}, [])
tiles = st.sampled_from(["a1", "c3", "e5"])
choices = st.fixed_dictionaries(
    dict.fromkeys(("grasp", "function"), st.sampled_from(["P0", "P1"]))
    | {"target": st.sampled_from(["Q0", "Q1"]), "direction": st.sampled_from(["left", "right", "up", "down"])}
    | dict.fromkeys(("pre_contact", "post_contact"), tiles)
    | dict.fromkeys(("pre_contact_height", "post_contact_height"), st.sampled_from(["same", "above"]))
)


@pytest.fixture(scope="module")
def choose(saying, tmp_path_factory):
    examples = Examples(tmp_path_factory.mktemp("examples"))
    return lambda text: VlmChooser(saying(text), examples, 0).choose("sweep", SWEEP, b"").choice


@settings(seeded, max_examples=20)
@given(choices)
def test_drawn_marks_become_their_points_and_tiles_a_unit_heading(choose, choice):
    intrinsics = Intrinsics(*np.divide(camera.intrinsics(), 20))
    frame = Frame(np.zeros((30, 40, 3), np.uint8), np.ones((30, 40)), intrinsics, camera.base_from_camera())
    wish = preference(choose(json.dumps(choice)), SWEEP, frame, 0.0)
    assert wish.grasp_m.tolist() == [0.5, 0, int(choice["grasp"][1]) / 100]
    assert np.linalg.norm(wish.pointing) == pytest.approx(1)
    assert (wish.heading is None) == (choice["pre_contact"] == choice["post_contact"])
    assert wish.heading is None or np.linalg.norm(wish.heading) == pytest.approx(1)


@settings(seeded, max_examples=20)
@given(
    nonsense | st.builds(lambda choice, mark: json.dumps(choice | {"grasp": mark}), choices, values | tiles)
)
@example("I'm sorry, I cannot see the image. Perhaps P0?")
@example(None)
def test_prose_or_a_mark_that_was_not_drawn_chooses_nothing(choose, text):
    with pytest.raises(UnusableReply):
        choose(text)


@settings(seeded, max_examples=150)
@given(st.lists(st.text(max_size=4) | st.sampled_from(["red", "Cup", "photo of", ".", "\n"])).map(" ".join))
def test_a_name_is_plain_words_without_a_colour(reply):
    name = noun_phrase(reply)
    assert re.fullmatch(r"([a-z0-9'-]+( [a-z0-9'-]+)*)?", name) and "red" not in name.split()
    assert "." in reply or not name
