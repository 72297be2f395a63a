"""How should I play these rules? A guide has a card and habits, and measures both."""

import itertools
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from simcore.cards.streams import derive_seed
from simcore.engine.guides import HABIT_RATE, Case, GuideCard
from simcore.engine.routine import ORDINARY_LEVEL
from simcore.engine.state import State, copy_of, view_of
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy
from simcore.players.compiling import PlayerOptions
from simcore.players.levels import at_level
from simcore.players.specs import LEARNED, Strategy, read_strategy
from simcore.results.guides import Card, Example, GuideResult, MeasuredHabit
from simcore.rules.ruleset import RuleSet
from simcore.stats import intervals
from simcore.stats.intervals import Estimate
from simcore.studies.guides.habits import Survey, Surveyor, changes_between, guide_in
from simcore.studies.guides.lapses import Lapses
from simcore.studies.judging.play_outs import describe_example
from simcore.studies.request import Request, heading_of
from simcore.studies.runner import Session
from simcore.studies.strength.duel import MAX_GAMES, Duel, DuelSettings
from simcore.studies.strength.match import MARGIN

PROGRAM = "guide.py"  # the name of the card as a strategy file
_CARD_HANDS, _COST_HANDS = 3000, 40_000
_USUAL_HANDS = 10  # in a game
# The habits are picked on some hands and measured on others, since the pick would flatter them.
_PICKING_HANDS, _MEASURING_HANDS = 500, 1000
_LOSS_HANDS_FOR_EACH = 3  # times as many hands, since a loss is harder to measure than a rate
# In about so many cases a hand, the worth of a situation is measured.
_IF_PICKED, _OTHERWISE = 0.4, 0.05
_HABITS_PICKED, _EXAMPLES = 10, 2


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
            "card": [line for section in card.sections for line in section["lines"]],
            "card_sections": card.sections,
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
        moves = (player.answer(state, EMPTY_MEMORY)[0] for state in positions)
        return list(map(partial(describe_example, self._rules), positions, moves))

    def _measured_habits(self) -> tuple[list[MeasuredHabit], Survey]:
        """Return `expert`'s habits. Those that `casual` loses most by breaking come first."""
        first = self._survey(self._surveyor, "picking habits", _PICKING_HANDS, {})
        ways = {number: first.usual_way(number) for number in first.common_situations()}
        # A habit that falls just short here may still prove to be one on the fresh hands.
        teachable = {
            number: way
            for number, way in ways.items()
            if self._habits.situations[number].why
            and intervals.bounds_of(first.rate(number, way))[1] >= HABIT_RATE
        }
        rough = self._lapses("watching casual", _PICKING_HANDS, teachable)
        by_loss = sorted(teachable, key=lambda number: -intervals.value_of(rough.loss(number)))
        picked = {number: ways[number] for number in by_loss[:_HABITS_PICKED]}
        lapses = self._lapses("measuring casual", _MEASURING_HANDS, picked)
        budgets = {number: _IF_PICKED if number in picked else _OTHERWISE for number in ways}
        fresh = self._survey(self._surveyor, "measuring habits", _MEASURING_HANDS, budgets)
        order = sorted(picked, key=lambda number: -intervals.value_of(lapses.loss(number)))
        habits: list[MeasuredHabit] = []
        for number in filter(fresh.cases, dict.fromkeys([*order, *ways])):
            way = ways[number]
            habit: MeasuredHabit = {
                **self._habits.describe(number, way),
                "frequency": fresh.frequency(number),
                "rate": fresh.rate(number, way),
                "worth": fresh.worth(number, way),
                "example": lapses.example(number),
                "picked": number in picked,
            }
            if number in picked:
                habit["reason"] = self._habits.reason(number, way)
                habit["casual_loss"] = lapses.loss(number)
                habit["gain_if_always_kept"] = lapses.gain_if_always_kept(number)
            habits.append(habit)
        return habits, fresh

    def _lapses(self, stage: str, hands: int, ways: dict[int, int]) -> Lapses:
        casual = at_level(self._expert, ORDINARY_LEVEL)
        lapses = Lapses(self._rules, self._habits, ways, casual, self._surveyor)
        show = partial(self._adapter.show, stage)
        lapses.watch(derive_seed(self._seed, stage), _LOSS_HANDS_FOR_EACH * hands, show)
        return lapses

    def _survey(
        self, surveyor: Surveyor, stage: str, hands: int, budgets: dict[int, float]
    ) -> Survey:
        seed = derive_seed(self._seed, stage)
        return surveyor.survey(seed, hands, budgets, lambda done: self._adapter.show(stage, done))
