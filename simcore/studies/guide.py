"""How should I play these rules? A guide has a card and habits, all measured on `expert`."""

import itertools
from collections.abc import Iterator

from simcore.cards.streams import derive_seed
from simcore.engine.guides import Case, GuideCard
from simcore.engine.state import State, copy_of, view_of
from simcore.formats import Json
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy
from simcore.players.compiling import PlayerOptions
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy, read_strategy
from simcore.rules.ruleset import RuleSet
from simcore.stats import intervals
from simcore.studies.habits import Survey, Surveyor, changes_between, guide_in
from simcore.studies.rating import LEARNED, cards_in_view

_CARD_HANDS = 2000
# The habits are picked on some hands and measured on others, since the pick would flatter them.
_PICKING_HANDS, _MEASURING_HANDS = 500, 1500
# In about so many cases a hand, the worth of a situation is measured.
_WHILE_PICKING, _IF_SHOWN, _OTHERWISE = 0.8, 0.8, 0.1
_HABITS_SHOWN, _EXAMPLES = 8, 3


class GuideWriter:
    """`versus` are the rules that the reader is used to, if any are given."""

    def __init__(self, rules: RuleSet, versus: RuleSet | None, seed: int, adapter: Adapter) -> None:
        self._rules, self._versus, self._seed, self._adapter = rules, versus, seed, adapter
        self._guide = guide_in(rules)
        self._habits = self._guide.habits(rules.book, *([versus.book] if versus else []))
        self.expert = adapter.equip(read_strategy(LEARNED), rules)
        self._surveyor = Surveyor(rules, self.expert, self._habits)

    def card(self) -> tuple[GuideCard, list[State]] | None:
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

    def examples(self, card: Strategy, positions: list[State]) -> list[Json]:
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

    def habits(self) -> Json:
        surveyor = self._surveyor
        everything = dict.fromkeys(range(len(self._habits.situations)), _WHILE_PICKING)
        first = self._survey(surveyor, "picking habits", _PICKING_HANDS, everything)
        ways = {number: first.usual_way(number) for number in first.common_situations()}
        ranked = sorted(ways, key=lambda number: -_importance(first, number, ways[number]))
        budgets = {n: _IF_SHOWN if n in ranked[:_HABITS_SHOWN] else _OTHERWISE for n in ranked}
        fresh = self._survey(surveyor, "measuring habits", _MEASURING_HANDS, budgets)
        habits = [
            self._habits.describe(number, ways[number])
            | {
                "frequency": fresh.frequency(number),
                "rate": fresh.rate(number, ways[number]),
                "worth": fresh.worth(number, ways[number]),
                "example": fresh.examples.get((number, ways[number])),
                "picked": number in ranked[:_HABITS_SHOWN],
            }
            for number in ranked
            if fresh.cases(number)
        ]
        return {"hands": fresh.hands, "habits": habits} | self._changes(fresh)

    def _survey(
        self, surveyor: Surveyor, stage: str, hands: int, budgets: dict[int, float]
    ) -> Survey:
        seed = derive_seed(self._seed, stage)
        return surveyor.survey(seed, hands, budgets, lambda done: self._adapter.show(stage, done))

    def _changes(self, fresh: Survey) -> Json:
        if not self._versus:
            return {}
        rules = self._versus
        surveyor = Surveyor(rules, self._adapter.equip(read_strategy(LEARNED), rules), self._habits)
        before = self._survey(surveyor, "measuring habits", _MEASURING_HANDS, {})
        return {
            "versus": rules.description(),
            "habit_changes": changes_between([before], [fresh]),
        }


def _importance(survey: Survey, situation: int, way: int) -> float:
    """Return the points a hand that a habit is worth, by a cautious estimate."""
    worth = survey.worth(situation, way)
    if worth["value"] is None or survey.habits.situations[situation].is_on_the_card:
        return 0.0
    return (worth["value"] - intervals.half_width(worth) / 2) * survey.times_a_hand(situation)
