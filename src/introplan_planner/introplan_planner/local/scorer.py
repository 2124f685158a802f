"""The embedded default scorer. An option is as valid as the weakest of its three factors."""

import hashlib
from pathlib import Path

import numpy as np

from askfirst_core.encoder import MODEL, shared_encoder
from askfirst_core.options import NONE, USER, Option
from askfirst_core.skills import Skill
from askfirst_core.things import Things
from askfirst_core.words import split_words
from introplan_planner.english import DATA
from introplan_planner.local.factors import Factors, factorise
from introplan_planner.local.guesser import Evidence, Guesser
from introplan_planner.local.matcher import Matcher
from introplan_planner.local.reader import Reader, Reading
from introplan_planner.local.weights import load_weights
from introplan_planner.situation import Scored, Situation

READER_FILE, GUESSER_FILE = "reader.npz", "guesser.npz"
_WORTH_LISTING = 0.02


class Language:
    """The trained parts that read instructions and answers, whichever scorer decides."""

    def __init__(self, things: Things, folder: Path = DATA) -> None:
        encoder = shared_encoder()
        files = [folder / READER_FILE, folder / GUESSER_FILE]
        wordings = (wording for name, entry in things.entries.items() for wording in (name, *entry.also))
        self._reader = Reader(
            encoder, files[0], {word for wording in wordings for word in split_words(wording)}
        )
        self.matcher = Matcher(things, Guesser(Evidence(things, encoder), load_weights(files[1])))
        self.fingerprint = hashlib.sha256(
            MODEL.encode() + b"".join(file.read_bytes() for file in files)
        ).hexdigest()[:16]

    def read(self, text: str, situation: Situation) -> Reading:
        return self._reader.read(
            text, {word for thing in situation.things for word in split_words(thing.name)}
        )


class LocalScorer:
    name = "local"
    least_confidence = 0.85

    def __init__(self, language: Language, skills: dict[str, Skill]) -> None:
        self.language = language
        self.fingerprint = language.fingerprint
        # The reader knows placements. The first skill with each one carries it out.
        self._skill = {skill.placement: name for name, skill in reversed(skills.items())}

    def factors(self, reading: Reading, situation: Situation) -> Factors:
        return factorise(reading, situation, self.language.matcher)

    def score(self, situation: Situation) -> Scored:
        reading = self.language.read(situation.instruction, situation)
        factors = self.factors(reading, situation)
        scores = np.minimum(np.minimum(factors.objects[:, None], factors.targets), factors.request)
        scores *= [placement in self._skill for placement in factors.placements]
        ids = [*(thing.id for thing in situation.things), USER]
        options = [
            Option(
                self._skill[factors.placements[column]],
                ids[row],
                ids[column],
                score=float(scores[row, column]),
            )
            for row, column in np.argwhere(scores >= _WORTH_LISTING)
        ]
        options.append(Option(NONE, score=1 - float(scores.max(initial=0))))
        return Scored(options, factors.reason, embedding=reading.embedding)
