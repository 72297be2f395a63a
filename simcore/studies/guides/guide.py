"""How should I play these rules? A guide has a card and habits, all measured on `expert`."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from simcore.cards.streams import derive_seed
from simcore.engine.guides import Case, GuideCard
from simcore.engine.state import State, copy_of, view_of
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy
from simcore.players.compiling import PlayerOptions
from simcore.players.specs import LEARNED, Strategy, read_strategy
from simcore.results.guides import Card, Example, GuideResult, MeasuredHabit
from simcore.rules.ruleset import RuleSet
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.guides.habits import Survey, Surveyor, changes_between, guide_in
from simcore.studies.judging.play_outs import cards_in_view
from simcore.studies.request import Request, heading_of
from simcore.studies.runner import Session
from simcore.studies.strength.duel import MAX_GAMES, Duel, DuelSettings
from simcore.studies.strength.match import MARGIN

PROGRAM = "guide.py"  # the name of the card as a strategy file
_CARD_HANDS, _COST_HANDS = 2000, 30_000
_USUAL_HANDS = 10  # in a game
# The habits are picked on some hands and measured on others, since the pick would flatter them.
_PICKING_HANDS, _MEASURING_HANDS = 500, 1500
# In about so many cases a hand, the worth of a situation is measured.
_WHILE_PICKING, _IF_SHOWN, _OTHERWISE = 0.8, 0.8, 0.1
_HABITS_SHOWN, _EXAMPLES = 8, 3


class GuideWriter:
    """`versus` are the rules that the reader is used to, if any are given."""

    def __init__(self, rules: RuleSet, versus: RuleSet | None, seed: int, session: Session) -> None:
        self._started, self._session, self._adapter = time.perf_counter(), session, session.adapter
        self._rules, self._versus, self._seed = rules, versus, seed
        self._guide = guide_in(rules)
        self._habits = self._guide.habits(rules.book, *([versus.book] if versus else []))
        self._expert = self._adapter.equip(read_strategy(LEARNED), rules)
        self._surveyor = Surveyor(rules, self._expert, self._habits)

    def write(self, command: str) -> GuideResult:
        card, (habits, survey), rules = self._card(), self._measured_habits(), self._rules
        result: GuideResult = {
            **heading_of("guide", self._seed, command, {"seconds": 0.0}),
            **rules.description(),
            **card,
            "hands": survey.hands,
            "habits": habits,
        }
        if usual := self._versus:
            expert = self._adapter.equip(read_strategy(LEARNED), usual)
            surveyor = Surveyor(usual, expert, self._habits)
            before = self._survey(surveyor, "measuring habits", _MEASURING_HANDS, {})
            result["versus"] = usual.description()
            result["habit_changes"] = changes_between([before], [survey])
        result["timing"]["seconds"] = time.perf_counter() - self._started
        return result

    def _card(self) -> Card:
        if not (fitted := self._fit_card()):
            return Card(card=[], cost=None)
        card, positions = fitted
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, PROGRAM)).write_text(card.program, "utf-8")
            player = self._adapter.equip(read_strategy(path), self._rules)
            cost, examples = self._cost(player), self._examples(player, positions)
        return {
            "card": card.lines,
            "card_title": card.title,
            "card_note": card.note,
            "card_examples": examples,
            "program": card.program,
            "cost": cost,
        }

    def _cost(self, card: Strategy) -> Estimate:
        """Return what the card loses to `expert`, in a duel on fresh deals."""
        request = Request(
            settings=DuelSettings(MARGIN, MAX_GAMES, explain=False),
            variants=(self._rules,),
            strategies=(self._expert, card),
            seed=derive_seed(self._seed, "cost") >> 16,
            games=_COST_HANDS // min(self._rules["max_hands"], _USUAL_HANDS),
            single_hands=self._rules.is_single_hand,
            # A card decides so seldom that compiling it would take longer than the duel.
            options=PlayerOptions(python=True),
        )
        return self._session.simulate(Duel(request))["advantage"]

    def _fit_card(self) -> tuple[GuideCard, list[State]] | None:
        """Return the card and positions to show it on, unless nobody bids or passes."""
        asked = self._rules.family.notation.decisions_asked(self._rules.book)
        if asked.isdisjoint(self._guide.decisions):
            return None
        cases, positions = [], []
        for state, move in self._openings():
            cases.append(Case(view_of(state), state.decision, move, self._surveyor.gaps(state)))
            positions += [copy_of(state)] * (len(cases) % 101 == 0)
        if not cases:
            return None
        card = self._guide.fit_card(self._rules.book, cases)
        return card, [each for each in positions if each.decision == card.decision][:_EXAMPLES]

    def _openings(self) -> Iterator[tuple[State, int]]:
        """Yield the decisions that the card is about, from whole games of `expert`."""
        seed, games, hands = derive_seed(self._seed, "card"), itertools.count(), 0
        while hands < _CARD_HANDS:
            for state, move in self._surveyor.decisions(seed, next(games)):
                if state.decision in self._guide.decisions:
                    yield state, move
            hands += state.table.hand_number + 1
            self._adapter.show("fitting the card", min(hands / _CARD_HANDS, 1))

    def _examples(self, card: Strategy, positions: list[State]) -> list[Example]:
        """Return what the card, as a strategy, does in each position."""
        player = AskedStrategy(card, self._rules, PlayerOptions(python=True))
        notation = self._rules.family.notation
        return [
            {
                "cards": cards_in_view(self._rules, state),
                "position": notation.question(view_of(state), state.decision),
                "move": player.answer(state, EMPTY_MEMORY)[0],
            }
            for state in positions
        ]

    def _measured_habits(self) -> tuple[list[MeasuredHabit], Survey]:
        surveyor = self._surveyor
        everything = dict.fromkeys(range(len(self._habits.situations)), _WHILE_PICKING)
        first = self._survey(surveyor, "picking habits", _PICKING_HANDS, everything)
        ways = {number: first.usual_way(number) for number in first.common_situations()}
        ranked = sorted(ways, key=lambda number: -_importance(first, number, ways[number]))
        budgets = {n: _IF_SHOWN if n in ranked[:_HABITS_SHOWN] else _OTHERWISE for n in ranked}
        fresh = self._survey(surveyor, "measuring habits", _MEASURING_HANDS, budgets)
        habits: list[MeasuredHabit] = [
            {
                **self._habits.describe(number, ways[number]),
                "frequency": fresh.frequency(number),
                "rate": fresh.rate(number, ways[number]),
                "worth": fresh.worth(number, ways[number]),
                "example": fresh.examples.get((number, ways[number])),
                "picked": number in ranked[:_HABITS_SHOWN],
            }
            for number in ranked
            if fresh.cases(number)
        ]
        return habits, fresh

    def _survey(
        self, surveyor: Surveyor, stage: str, hands: int, budgets: dict[int, float]
    ) -> Survey:
        seed = derive_seed(self._seed, stage)
        return surveyor.survey(seed, hands, budgets, lambda done: self._adapter.show(stage, done))


def _importance(survey: Survey, situation: int, way: int) -> float:
    """Return the points a hand that a habit is worth, by a cautious estimate."""
    worth = survey.worth(situation, way)
    if worth["value"] is None or survey.habits.situations[situation].is_on_the_card:
        return 0.0
    return (worth["value"] - intervals.half_width(worth) / 2) * survey.times_a_hand(situation)
