import pytest

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.scene import Box, SceneObject
from introplan_planner.answers import AnswerReader
from introplan_planner.replies import worded_like
from introplan_planner.situation import Situation


def thing(key, name, x, y):
    hollow = name.endswith(("bowl", "bin"))
    return SceneObject(
        key, name, Box((x, y, 0.02), (0.16, 0.16, 0.06) if hollow else (0.04, 0.04, 0.04)), hollow
    )


COLOURS = (
    thing("r", "red block", 0.5, 0.25),
    thing("b", "blue block", 0.35, -0.25),
    thing("o", "orange block", 0.6, 0.0),
    thing("G", "green bowl", 0.35, 0.25),
    thing("Y", "yellow bowl", 0.65, -0.25),
    thing("x", "purple ball", 0.45, 0.0),
)
TWINS = (
    thing("l", "red block", 0.35, 0.2),
    thing("r", "red block", 0.6, -0.1),
    thing("G", "green bowl", 0.6, -0.28),
)


@pytest.fixture
def left_by(planner):
    def narrow(instruction, objects, answer):
        situation = Situation(instruction, objects)
        kept = AnswerReader(planner.language, planner.skills).narrow(
            answer, planner.decide(situation).offered, situation
        )
        return " ".join(sorted(option.object_id + option.target_id for option in kept))

    return narrow


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("the blue one", "bG bY"),
        ("Blue.", "bG bY"),
        ("orange", "oG oY"),
        ("the navy cube please", "bG bY"),
        ("the bleu one", "bG bY"),
        ("not the red one", "bG bY oG oY"),
        ("green", "bG oG rG"),
        ("in the yellow one", "bY oY rY"),
        ("the red block into the green bowl", "rG"),
        ("red block, yellow bowl", "rY"),
        ("put the blue one in the yellow bowl", "bY"),
        ("2", "rY"),
        ("the second", "rY"),
        ("option three", "bG"),
        ("the last one", "oY"),
        ("cancel", ""),
        ("None of these.", ""),
        ("oh, forget it", ""),
    ],
)
def test_an_answer_leaves_the_options_it_describes(left_by, answer, left):
    assert left_by("put a block in a bowl", COLOURS, answer) == left


@pytest.mark.parametrize(
    "answer",
    [
        "the purple one",
        "the ball",
        "the black block",
        "the banana",
        "7",
        "0",
        "-1",
        "yes",
        "the block",
        "what?",
        "asdf",
        "the red block on the green bowl",
        "don't put the red block in the green bowl",
        "the red block into the bin",
        "both",
    ],
)
def test_an_answer_that_picks_nothing_offered_is_rejected(left_by, answer):
    with pytest.raises(AskfirstError) as raised:
        left_by("put a block in a bowl", COLOURS, answer)
    assert raised.value.code is Code.ANSWER_REJECTED


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("the left one", "lG"),
        ("right", "rG"),
        ("the one on the right", "rG"),
        ("the one nearer the bowl", "rG"),
        ("the one farthest from the bowl", "lG"),
        ("the closer one", "lG"),
        ("not the left one", "rG"),
        ("the right red block", "rG"),
    ],
)
def test_twins_are_told_apart_by_position(left_by, answer, left):
    assert left_by("put the red block in the bowl", TWINS, answer) == left


@pytest.mark.parametrize(("answer", "left"), [("yes", "xuser"), ("Yes, go ahead!", "xuser"), ("no", "")])
def test_a_confirmation_takes_yes_or_no(left_by, answer, left):
    assert left_by("the ball", COLOURS, answer) == left


@pytest.mark.parametrize(
    ("instruction", "objects", "question"),
    [
        ("put the red block in the bowl", TWINS, "The left red block or the right one?"),
        ("put the ball in the bowl", COLOURS, "In the green bowl or the yellow one?"),
        ("bring me a block", COLOURS, "The red block, the blue one or the orange one?"),
        (
            "put a block in a bowl",
            COLOURS[1:],
            "The blue block or the orange one, and in the green bowl or the yellow one?",
        ),
    ],
)
def test_a_question_names_what_differs(planner, instruction, objects, question):
    assert planner.decide(Situation(instruction, objects)).question == question


OTHERS = [
    *(Option("", description=text) for text in ("try again", "skip it", "mark P1", "mark P2", "stop")),
    Option("", "l", description="object 7"),
    Option("put_in", "r", "G", "do the step"),
]


@pytest.mark.parametrize(
    ("answer", "left"),
    [
        ("Retry, please", ["try again"]),
        ("skip", ["skip it"]),
        ("p2", ["mark P2"]),
        ("the mark", ["mark P1", "mark P2"]),
        ("stop", ["stop"]),
        ("the left block", ["object 7"]),
        ("the red block in the bowl", ["do the step"]),
        ("never mind", []),
    ],
)
def test_options_that_are_not_steps_are_chosen_by_their_words(planner, answer, left):
    kept = AnswerReader(planner.language, planner.skills).narrow(answer, OTHERS, Situation("?", TWINS))
    assert [option.description for option in kept] == left


@pytest.mark.parametrize("answer", ["mark P3", "it", "yes", "..."])
def test_other_words_choose_none_of_them(planner, answer):
    with pytest.raises(AskfirstError, match="matches none"):
        AnswerReader(planner.language, planner.skills).narrow(answer, OTHERS, Situation("?", TWINS))


def test_a_negated_description_is_not_that_option():
    assert worded_like("don't try again", OTHERS) == []
    assert worded_like("move", [Option("", description="do not move")]) == []


def test_continue_resumes_but_resume_gives_nothing_up():
    resume, give_up = (Option("", description=text) for text in ("resume", "go on without it"))
    assert worded_like("continue", [resume]) == [resume]
    assert worded_like("resume", [give_up]) == []
