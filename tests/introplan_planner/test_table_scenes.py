"""Random scenes of the simulator's objects, in wordings written apart from the training text."""

import random

from askfirst_core.scene import Box, SceneObject
from introplan_planner.planner import Verdict
from introplan_planner.situation import Situation

COLOURS = [
    "red",
    "orange",
    "yellow",
    "green",
    "blue",
    "purple",
    "pink",
    "brown",
    "black",
    "white",
    "gray",
    "cyan",
]
SAID = {
    "block": ["block", "cube", "brick"],
    "can": ["can", "tin", "soda can"],
    "ball": ["ball", "sphere"],
    "mug": ["mug", "cup"],
    "bowl": ["bowl", "dish"],
    "bin": ["bin", "box", "crate", "tray", "basket"],
    "gray": ["gray", "grey"],
    "purple": ["purple", "violet"],
    "cyan": ["cyan", "teal"],
}
WORDINGS = {
    "put_in": [
        "put {} into {}",
        "Drop {} in {}.",
        "can you put {} in {}?",
        "Grab {} and pop it inside {}, would you?",
        "{} needs to go in {}",
        "I'd like {} moved into {}, thanks",
        "Move {} to {}",
    ],
    "put_on": ["stack {} on {}", "Please set {} down on top of {}.", "take {}, put it onto {}"],
    "put_beside": ["put {} next to {}", "Could you leave {} right by {}?", "place {} near {} please"],
    "bring": ["pick up {}", "Hand me {}, will you?", "may I have {}", "bring {} over here"],
}


def random_task(rng):
    palette = rng.sample(COLOURS, 4)
    kinds = rng.choices(["block", "block", "can", "ball", "mug"], k=4) + rng.choices(["bowl", "bin"], k=2)
    scene = [(rng.choice(palette), kind) for kind in kinds]
    objects = tuple(
        SceneObject(
            str(i), " ".join(item), Box((0.5, i / 10, 0.02), (0.04,) * 3), item[1] in ("bowl", "bin", "mug")
        )
        for i, item in enumerate(scene)
    )

    def mention(candidates):
        colour, kind = rng.choice(candidates)
        colour = rng.choice([colour, colour, colour, "", "", rng.choice(palette)])
        words = [rng.choice(SAID.get(word, [word])) for word in ("the", colour, kind) if word]
        # With no such bin in view, a block of that colour is a fair reading of "box".
        words[-1] = "bin" if words[-1] == "box" and skill != "put_in" else words[-1]
        return " ".join(words), [
            str(i) for i, item in enumerate(scene) if item[1] == kind and colour in ("", item[0])
        ]

    skill = rng.choice(["put_in", *WORDINGS])
    moved, movers = mention(scene[:4])
    target, targets = mention(scene[4:] if skill == "put_in" else scene)
    valid = {(skill, a, b) for a in movers for b in (["user"] if skill == "bring" else targets) if a != b}
    return Situation(rng.choice(WORDINGS[skill]).format(moved, target), objects), valid


def test_it_acts_asks_or_refuses_by_the_number_of_readings(planner):
    rng = random.Random(0)
    missed = []
    for situation, valid in (random_task(rng) for _ in range(400)):
        decision = planner.decide(situation)
        offered = {(option.skill, option.object_id, option.target_id) for option in decision.offered}
        expected = {0: Verdict.REFUSE, 1: Verdict.ACT}.get(len(valid), Verdict.ASK)
        if (decision.verdict, offered) != (expected, valid):
            assert decision.verdict is not Verdict.ACT, situation.instruction
            missed.append((situation.instruction, decision.verdict, decision.question, decision.reason))
    assert len(missed) <= 4, missed
