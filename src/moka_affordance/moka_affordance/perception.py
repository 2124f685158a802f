"""What the node does, apart from ROS: look, ground a step, and learn from a teacher or a result."""

import contextlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from askfirst_core.config import unknown
from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from askfirst_core.pictures import jpeg
from askfirst_core.robot import RobotProfile
from askfirst_core.skills import Skill
from askfirst_core.things import load_things
from moka_affordance import colors, marks
from moka_affordance.clicks import Pixel
from moka_affordance.doubts import GEOMETRY, MODEL, Ask, agree, which_marks, which_object
from moka_affordance.examples import Example
from moka_affordance.frames import Frame
from moka_affordance.grounding import Grounding, ground, setting_for
from moka_affordance.measurement import Detection
from moka_affordance.naming import Namer
from moka_affordance.phrases import PhraseFinder
from moka_affordance.setting import Preference
from moka_affordance.teaching import lesson_from, taught_points
from moka_affordance.tracking import Tracker
from moka_affordance.vlm_chooser import VlmChooser, preference


@dataclass(frozen=True)
class View:
    frame: Frame
    seen: list[Detection]
    stamp_s: float


class Perception:
    def __init__(
        self,
        robot: RobotProfile,
        skills: dict[str, Skill],
        capture: Callable[[], View],
        namer: Namer,
        chooser: VlmChooser | None = None,
        recent: Callable[[View], bool] = lambda view: False,
    ) -> None:
        """`capture` gives a fresh frame and its objects, without ids or names.

        A step may be grounded in the last look if that is `recent`.
        """
        self._robot, self._skills, self._capture = robot, skills, capture
        self._namer, self._chooser, self._recent = namer, chooser, recent
        self._last: View | None = None
        self._taught: set[str] = set()  # Another process may take a lesson away.
        self._tracker, self._things, self._find = Tracker(namer), load_things(), PhraseFinder()
        self._looking = threading.RLock()  # Never held while a person or an endpoint is asked.
        self._on_trial: tuple[str, Example] | None = None  # An object's id, and the model's choice for it.

    def look(self, skip_names: bool) -> View:
        with self._looking:
            view = self._capture()
            before, self._taught = self._taught, {lesson.name for lesson in self._namer.lessons.all()}
            self._tracker.forget(before - self._taught)
            self._last = replace(view, seen=self._tracker.update(view.frame.color, view.seen, skip_names))
            return self._last

    def look_for(self, phrases: Sequence[str], ask: Ask) -> View:
        """Gives each phrase as a name to the object that it means, asking unless that is sure."""
        view, left = self.look(skip_names=False), list(phrases)
        while left:
            with self._looking:
                candidates, sure = self._candidates(left[0], view)
            if candidates:
                item = (
                    candidates[0] if sure else which_object(left[0], candidates, view.frame, view.seen, ask)
                )
                with self._looking:
                    self._tracker.rename(item, left[0].removeprefix(f"{item.color} "))
                view = self.look(skip_names=False)
                if not sure and all(one.id != item.id for one in view.seen):
                    continue  # It moved while the operator answered, so they are asked again.
            del left[0]
        return view

    def ground(self, step: Option, ask: Ask) -> tuple[View, Grounding]:
        """From a frame taken after any wait for a model or a person, and with no slow naming since."""
        if step.skill not in self._skills:
            raise AskfirstError(
                Code.BAD_INPUT, f"The goal has an {unknown('skill', step.skill, list(self._skills))}."
            )
        with self._looking:
            self._on_trial, last = None, self._last
            view = last if last and self._recent(last) else self.look(skip_names=True)
            self._last = None  # A second try looks again.
        setting = setting_for(self._skills[step.skill], step, view.seen, self._robot)
        wish = taught_points(self._namer.lessons.all(), setting.tool or setting.item)
        if not setting.tool and self._skills[step.skill].motions[0].hold == "nothing":
            wish = replace(wish, target_m=wish.function_m)
        if self._chooser:
            wish = self._consult(self._chooser, step, view, wish, ask)
            view = self.look(skip_names=True)
        return view, self._grounded(step, view, wish)

    def note_result(self, step: Option, worked: bool) -> None:
        trial, self._on_trial = self._on_trial, None
        if self._chooser and trial and worked and trial[0] == step.object_id:
            self._chooser.examples.add(trial[1])

    def teach(self, name: str, **clicks: Pixel) -> Detection:
        with self._looking:
            view = self.look(skip_names=True)
            lesson, item = lesson_from(view.frame, view.seen, name, self._namer.encoder, **clicks)
            self._namer.lessons.add(lesson)
            self._tracker.rename(item, lesson.name)
            self._taught.add(lesson.name)
            self._last = None
        return replace(item, kind=lesson.name)

    def _candidates(self, phrase: str, view: View) -> tuple[list[Detection], bool]:
        """The objects that it may mean, best first, and whether the first is sure.

        A missing "purple block" is not sought among objects that examples have told from blocks.
        """
        color, facts = view.frame.color, {phrase, *self._things.profile(phrase).facts}
        misses, strangers = self._namer.sift(color, view.seen, facts)
        said = facts & set(colors.WORDS)
        if misses := [item for item in misses if not said or said & item.palette]:
            return misses, False
        found = self._find(color, strangers, [phrase])[0]
        # The finder's bound was measured on simulated pictures, and does not hold for a real camera.
        return found.candidates, found.sure and self._robot.simulated

    def _grounded(self, step: Option, view: View, wish: Preference) -> Grounding:
        skill = self._skills[step.skill]
        return ground(view.frame, skill, replace(setting_for(skill, step, view.seen, self._robot), wish=wish))

    def _consult(
        self, chooser: VlmChooser, step: Option, view: View, taught: Preference, ask: Ask
    ) -> Preference:
        """The model's choice if it agrees with what was measured or taught; else the operator's."""
        measured, chosen = self._grounded(step, view, taught), None
        words = step.description or f"{step.skill} the {' and the '.join(measured.names.values())}"
        example = chooser.choose(words, measured, jpeg(marks.draw(view.frame.color, [], measured.marks)))
        wish = own = preference(example.choice, measured, view.frame, self._robot.table_height_m)
        with contextlib.suppress(AskfirstError):
            chosen = self._grounded(step, view, own)
        if not (chosen and agree(measured, chosen)):
            wish = which_marks(
                words, measured, chosen, {GEOMETRY: taught, MODEL: own}, view.frame, view.seen, ask
            )
        self._on_trial = (step.object_id, example) if wish is own else None
        return wish
