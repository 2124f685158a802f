"""From clauses to the conditions that a plan must meet, each decided by the conformal planner."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from askfirst_core.errors import AskfirstError, Code
from askfirst_core.options import Option
from plan_act_executor.steps.clauses import Clause, Reading
from plan_act_executor.steps.decisions import Decisions
from plan_act_executor.steps.discourse import Discourse
from plan_act_executor.steps.matching import ordered, paired
from plan_act_executor.steps.phrases import Named, Phrase
from plan_act_executor.steps.plans import MISSED, Goal, NotSeen, Unreadable, Want
from plan_act_executor.steps.references import References
from plan_act_executor.steps.table import Table

_EVERYTHING = Phrase.of(("everything",))


class Binder:
    """For one reading of one instruction."""

    def __init__(self, start: Table, decisions: Decisions, troubled: Collection[str]) -> None:
        self._start, self._table, self._decisions = start, start.copy(), decisions
        self._references = References(start, decisions, troubled)
        self._discourse = Discourse(self._table, self._references)
        self._wants: list[Want] = []
        self._stage = 0

    def bind(self, reading: Reading) -> Goal:
        references, unfinished = self._references, False
        for number, clause in enumerate(reading.clauses):
            bound = len(self._wants)
            references.reserve(reading.clauses[number:])
            later = [phrase for one in reading.clauses[number + 1 :] for phrase in references.idle(one)]
            try:
                self._clause(replace(clause, exceptions=(*clause.exceptions, *later)))
            except NotSeen:
                if not (unexplored := self._start.closed - self._table.closed):
                    raise
                self._wants[bound:] = [one for one in self._wants[bound:] if one.step.object_id in unexplored]
                unfinished = True
                break
        named = {word for item in self._start.objects.values() for word in item.name.split()} - {
            "can",
            "object",
        }
        if reading.hedged or any(word.removesuffix("s") in named for word in reading.ignored):
            references.doubts.append(MISSED)
        return Goal(tuple(self._wants), unfinished, " ".join(dict.fromkeys(references.doubts)))

    def _clause(self, clause: Clause) -> None:
        discourse, references = self._discourse, self._references
        if not (clause.objects or clause.source):
            raise Unreadable("I cannot tell what to move; say it another way.")
        discourse.next_clause()
        self._stage += 1
        among, places = self._sourced(clause), discourse.places(clause)
        taken = [place for place in places if isinstance(place, str)]
        if not self._table.objects.keys() >= set(taken):  # "There", after something was brought to the user.
            raise Unreadable("I cannot tell which place is meant; name it.")

        def items() -> list[Named]:
            phrases = clause.objects or [_EVERYTHING]
            found = [one for phrase in phrases for one in discourse.objects(phrase, clause, among, taken)]
            return ordered(list(dict.fromkeys(found)), clause, references)

        if clause.matching:
            for item, place in paired(items(), places, clause.match, references):
                self._want(clause, item, place)
        elif clause.action == "stack":
            self._stack(clause, items(), places)
        elif len(places) < 2:
            self._one_after_another(clause, items(), next(iter(places), None))
        elif len(clause.objects) == 1 and clause.objects[0].count:  # "A ball in each bowl."
            for each in places:
                self._one_after_another(clause, items(), each)
        elif len(clause.objects) == len(listed := items()) == len(places):
            for one, its in zip(listed, places, strict=True):
                self._want(clause, one, its)
        else:
            raise Unreadable("I cannot tell which goes where; say it another way.")

    def _sourced(self, clause: Clause) -> list[str]:
        """The objects that the clause can be about."""
        if not clause.source:
            return list(self._table.objects)
        source = self._references.pinned(self._discourse.place(clause.source, clause))
        self._discourse.mention(source, clause.source)
        if source in self._table.closed:
            self._add(self._table.step("opened", source))
            self._stage += 1
        return self._table.load(source)

    def _stack(self, clause: Clause, items: list[Named], places: Sequence[Named]) -> None:
        references = self._references
        pile = list(dict.fromkeys(map(references.pinned, [*places, *items])))
        if len(pile) < 2:
            raise AskfirstError(Code.REFUSED, "I see only one thing to stack.")
        if len(clause.objects) == 1:  # No order was given for these.
            free = pile[bool(places or clause.first) : len(pile) - bool(clause.last)]
            references.spares |= {name: [*free, *references.spares.get(name, ())] for name in free}
        self._one_after_another(clause, pile[1:], pile[0])

    def _one_after_another(self, clause: Clause, items: Sequence[Named], place: Named | None) -> None:
        """Several things on one that is small make a stack."""
        for item in items:
            step = self._want(clause, item, place)
            on_small = self._table.known.effect(step) == "on" and not self._table.roomy(step.target_id)
            if clause.action == "stack" or on_small:
                place, self._stage = step.object_id, self._stage + 1
            elif place and step.target_id in self._table.objects:
                place = step.target_id

    def _want(self, clause: Clause, item: Named, place: Named | None) -> Option:
        table = self._table
        if place is None and clause.action != "verb":  # Out, or onto the table.
            name = self._references.pinned(item)
            if not table.under(name):
                raise Unreadable(f"I cannot tell where to put the {table.objects[name].name}.")
            step = table.step("beside", name, table.under(name)[-1])
        else:
            meant = [one for one in (item, place) if isinstance(one, str) and one in table.objects]
            step = self._decisions.decide(_sentence(clause, item, place, table), self._start, meant)
        self._discourse.note(step, item, place)
        self._add(step)
        return step

    def _add(self, step: Option) -> None:
        self._wants.append(Want(step, self._stage, tuple(self._references.spares.get(step.object_id, ()))))
        self._table.closed.difference_update(self._table.shut_away(step))
        self._table.play(step)


def _sentence(clause: Clause, item: Named, place: Named | None, table: Table) -> str:
    """One step, in as many of the user's own words as it allows."""

    def said(one: Named) -> str:
        return one.text if isinstance(one, Phrase) else f"the {table.objects[one].name}"

    link = " ".join(clause.link)
    if clause.action == "stack" or link == "on top":
        link = "on"
    elif clause.action == "sort" or link in ("", "over", "for"):
        link = "in" if not isinstance(place, str) or table.container(place) else "on"
    words = [*(clause.before or ["put"]), said(item), *clause.after]
    return " ".join([*words, link, said(place)] if place else words)
