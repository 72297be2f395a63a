"""A game that a program moves one decision at a time."""

import functools
import itertools
import json
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from simcore.cards.notation import check_copies, names_in, split_words
from simcore.cards.streams import draw_below
from simcore.engine.course import winning_sides
from simcore.engine.state import DEFAULT_PRESET, NO_DECISION, view_of
from simcore.errors import InputError
from simcore.fields import Fields, parse_json, read_number
from simcore.formats import FORMAT, Json, check_format
from simcore.notices import without_repeats
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy, SeatMemory
from simcore.players.choosing import observation_of
from simcore.records.following import follow, start_of, write_record
from simcore.records.reading import read_record, read_rules_field
from simcore.records.replaying import notice_unused_rules, uses_rules
from simcore.results.common import Answer
from simcore.rules.linking import LinkedStepper
from simcore.rules.ruleset import RulesSource, notice_idle_keys, with_named
from simcore.text import parse_count, whole_number
from tricksim._options import Changes, Spec, named_rules, read_seed, read_strategies, with_settings
from tricksim._reports.games.records import table_text


class Game:
    """A whole game, with the deals of the first game that `run` plays with the same seed.

    Moves are written as outside bots write them: "QS", 3, "nil", or a list of cards for a pass.
    With `deal`, the first hand has those cards, which go by seat.
    """

    _start: Json

    def __init__(
        self,
        rules: RulesSource = DEFAULT_PRESET,
        *,
        set: Changes | None = None,
        seed: int | str | None = None,
        deal: Sequence[str | Sequence[str]] | None = None,
    ) -> None:
        with without_repeats():
            chosen = with_settings(rules, set).checked()
            notice_idle_keys([chosen])
            self.seed = read_seed(seed)
            self._begin(LinkedStepper(chosen, self.seed), None)
        self._deal_first_hand(deal)

    def _deal_first_hand(self, deal: object) -> None:
        if deal is None:
            self._stepper.start_hand()
            return
        rules = self._stepper.rules
        hands = Fields({"deal": deal}, "a game").required(
            "deal", self._names.parse_all, rules.book.players
        )
        try:
            check_copies(rules.book, [card for hand in hands for card in hand])
            rules.family.records.start_with(hands, self._stepper)
        except InputError as error:
            raise InputError(f"deal: {error}") from None
        self._start = {"deal": [[self._names.of[card] for card in hand] for hand in hands]}

    def _begin(self, stepper: LinkedStepper, players: list[str] | None) -> None:
        self._stepper, self._players = stepper, players
        self._state, self._names = stepper.state, names_in(stepper.rules.book)
        self._notation, self._cards = stepper.family.notation, self._names.cards
        self._card_decisions = {
            n for n, each in enumerate(self._notation.decisions) if each.is_card
        }
        self._start = {}  # what the game began from, besides its rules and its seed
        # The last move, as the moves before it, its decision, and the engine's moves for it.
        # Copies of a game can share such a chain.
        self._made: tuple[Any, ...] = ()
        self._strategies: dict[object, AskedStrategy] = {}
        # What each strategy remembers at each seat, and what it will once the next move is made.
        self._memories: dict[tuple[object, int], SeatMemory] = {}
        self._next_memories: dict[tuple[object, int], SeatMemory] = {}

    @classmethod
    def from_record(
        cls,
        record: Mapping[str, Any],
        moves: int | None = None,
        *,
        seed: int | str | None = None,
        rules: RulesSource | None = None,
    ) -> "Game":
        """The recorded game after so many moves, or after all. A draw is not among the moves.

        Later hands get the record's deals as far as those go, and then deals from the seed.
        `rules` names the file in Python, if the game was played by one.
        """
        with without_repeats():
            named = named_rules(rules)
            game, recorded = cls.__new__(cls), read_record(1, record, named)
            notice_unused_rules(named, uses_rules(recorded, named))
        length = sum(1 for _ in follow(recorded, start_of(recorded)))
        wanted = length if moves is None else parse_count(moves, "moves", length, least=0)
        game.seed = read_seed(seed)
        game._begin(start_of(recorded, game.seed), recorded.players)
        next(itertools.islice(follow(recorded, game._stepper), wanted, None), None)
        if wanted == length and not game.is_over:
            game._stepper.start_hand()
        game._start = {"record": deepcopy(dict(record)), "record_moves": wanted}
        return game

    def _moves(self) -> list[Answer]:
        """Return the moves that `apply` has made, in order."""
        moves, link = list[Any](), self._made
        while link:
            link, decision, own = link
            names = [self._notation.decisions[decision].name(move, self._names) for move in own]
            is_pass = isinstance(names[0], list)
            moves += [[card for part in names for card in part]] if is_pass else names[::-1]
        return moves[::-1]

    def save(self) -> str:
        """Return the whole game as JSON, hidden cards included. `Game.load` reads it."""
        saved = {"format": FORMAT, "kind": "game", "rules": self._stepper.rules.as_table()}
        saved |= {
            "seed": str(self.seed),
            **self._start,
            "moves": self._moves(),
            "totals": self.totals,
        }
        for field, memories in (("memories", self._memories), ("next", self._next_memories)):
            own = [[*key, n.hex()] for key, n in memories.items() if isinstance(key[0], str)]
            saved |= {field: own} if own else {}
        return json.dumps(saved)

    @classmethod
    def load(cls, text: str | bytes, *, rules: RulesSource | None = None) -> "Game":
        """Return the game that `save` gave as this text.

        `rules` names the file in Python, if the game is played by one.
        """
        content = text.decode("utf-8-sig", "replace") if isinstance(text, bytes) else str(text)
        fields = Fields(parse_json(content), "a saved game")
        if fields.rest.get("kind") != "game":
            raise InputError("this is not a saved game; for a record, use Game.from_record")
        check_format(fields.rest.get("format"), "saved game")
        seed = fields.required("seed", read_seed)
        if "record" in fields.rest:
            start = fields.rest["record"], fields.required("record_moves", read_number)
            game = cls.from_record(*start, seed=seed, rules=rules)
        else:
            stored, named = fields.required("rules", read_rules_field), named_rules(rules)
            game = cls.__new__(cls)
            game.seed = seed
            game._begin(LinkedStepper(with_named(stored, named) if named else stored, seed), None)
            game._deal_first_hand(fields.rest.get("deal"))
        try:
            for move in fields.required("moves", split_words):
                game.apply(move)
            game._memories, game._next_memories = (
                {
                    (name, seat): bytes.fromhex(memory)
                    for name, seat, memory in fields.rest.get(n, ())
                }
                for n in ("memories", "next")
            )
            memories = (*game._memories.values(), *game._next_memories.values())
            if game.totals != fields.rest.get("totals") or any(
                len(n) != len(EMPTY_MEMORY) for n in memories
            ):
                raise ValueError
        except (ValueError, TypeError):
            raise InputError("the saved game is damaged: its moves do not fit its cards") from None
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        file = self._stepper.rules.file
        return functools.partial(type(self).load, rules=file.path if file else None), (self.save(),)

    @property
    def is_over(self) -> bool:
        return bool(self._state.winners)

    @property
    def to_move(self) -> int | None:
        """The seat that is to decide; None once the game is over."""
        return None if self._state.winners else int(self._state.to_move)

    @property
    def ask(self) -> str | None:
        """The kind of decision: "pass", "blind", "bid", "draw" or "play"."""
        return None if self._state.winners else self._notation.decisions[self._state.decision].ask

    @property
    def legal(self) -> list[int | str]:
        """The moves to choose from. A pass is `count` of them."""
        state = self._state
        if state.decision in self._card_decisions:
            return self._names.listed(state.seats[state.to_move].legal)  # type: ignore[return-value]
        answers = self._notation.decisions[state.decision].answers
        return [] if state.winners else [*answers(view_of(state))]

    @property
    def count(self) -> int:
        """How many of `legal` make a move."""
        return self._state.seats[self._state.to_move].count or int(not self.is_over)

    @property
    def totals(self) -> list[int]:
        """By side, from the hands that are over."""
        return list(self._state.table.totals[: self._stepper.rules.sides])

    @property
    def winners(self) -> list[int]:
        """The sides that have won; none while the game goes on."""
        return winning_sides(self._state.winners)

    def view(self) -> Any:
        """What the seat to move knows, as a strategy gets it."""
        self._check_goes_on()
        return view_of(self._state)

    def question(self) -> dict[str, Any]:
        """Return the request that an outside bot would receive for the current decision."""
        view, rules = self.view(), self._stepper.rules
        asked = self._notation.question(view, self._state.decision)
        asked |= {"rules": rules.values, "seed": draw_below(view.stream, 2**31)}
        return json.loads(json.dumps(asked))  # type: ignore[no-any-return]

    def observation(self) -> tuple[Any, Any]:
        """The same as a learner gets it: the observation, and the mask of legal actions."""
        observations, masks = observation_of(self.view(), self._state.decision)
        return observations[0], masks[0]

    def apply(self, move: Answer | Sequence[str]) -> None:
        """Make a move. It may also be given as a strategy returns it, as a card of the view is.

        An illegal one raises InputError, and changes nothing.
        """
        state = self._state
        decision = state.decision
        # Most moves are a legal card in its usual spelling, and those take the shortest way.
        card = (
            self._cards.get(move)
            if decision in self._card_decisions and isinstance(move, str)
            else None
        )
        moves = [card or 0]
        if not (card and self._stepper.apply(card)):
            self._check_goes_on()
            if (number := None if isinstance(move, str) else whole_number(move)) is not None:
                move = self._notation.decisions[decision].name(number, self._names)
            moves = self._notation.read_answer(move, decision, self._names)
            if fault := self._stepper.apply_answer(moves):
                raise InputError(f"seat {state.to_move} {fault}")
        self._made = self._made, decision, moves
        if self._next_memories:
            self._memories, self._next_memories = self._memories | self._next_memories, {}
        if state.decision == NO_DECISION and not state.winners:
            self._stepper.start_hand()

    def move_of(self, strategy: Spec) -> Answer:
        """What a strategy would do here. Asking changes nothing."""
        self._check_goes_on()
        known_as = id(strategy) if strategy.__hash__ is None else strategy
        if known_as not in self._strategies:
            with without_repeats():
                (found,) = read_strategies([strategy])
                self._strategies[known_as] = AskedStrategy(found, self._stepper.rules)
        key = known_as, self._state.to_move
        memory = self._memories.get(key, EMPTY_MEMORY)
        answer, left = self._strategies[known_as].answer(self._state, memory)
        if left != memory:
            self._next_memories[key] = left
        return answer

    def copy(self) -> "Game":
        """An independent game in the same position."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin._stepper, twin._next_memories = self._stepper.copy(), dict(self._next_memories)
        twin._state = twin._stepper.state
        return twin

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> "Game":
        return self.copy()

    def record(self) -> dict[str, Any]:
        """The hands that are over, as `replay` reads them."""
        hands = self._stepper.finished_hands()
        return deepcopy(write_record(self._stepper.rules, self._players, hands))

    def __str__(self) -> str:
        return table_text(self._state, self._stepper.rules)

    __repr__ = __str__

    def _check_goes_on(self) -> None:
        if self._state.winners:
            raise InputError("the game is over")
