"""Any strategy as a player outside tricksim. It answers the questions that outside bots get."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from simcore import limits
from simcore.cards.streams import derive_seed
from simcore.engine.course import raise_kept
from simcore.engine.lineup import HaltError
from simcore.engine.state import DEFAULT_PRESET, State
from simcore.errors import InputError, TricksimError
from simcore.fields import Fields, parse_json
from simcore.keys import PYTHON
from simcore.notices import without_repeats
from simcore.players.asking import EMPTY_MEMORY, AskedStrategy, SeatMemory
from simcore.records.reading import read_rules_field
from simcore.results.common import Answer
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet, RulesSource, preset, with_named
from tricksim._options import Spec, named_rules, read_seed, read_strategies

_RULE_SETS_KEPT = 16


class Player:
    """A strategy that is asked one question at a time. `tricksim.player` makes one."""

    def __init__(self, strategy: Spec, rules: RulesSource | None) -> None:
        (self._strategy,), self._named = read_strategies([strategy]), named_rules(rules)
        self._named = self._named and self._named.checked()
        self._tables: dict[str, _Table] = {}  # by the rules as questions state them

    def move(self, question: Mapping[str, Any]) -> Answer:
        """Return the answer to a question, in the form that outside bots give.

        A question that is malformed, or that the rules cannot produce, raises InputError.
        """
        with without_repeats():
            fields = Fields(
                dict(question) if isinstance(question, Mapping) else question, "a question"
            )
            table = self._table_for(fields.rest.pop("rules", None))
            return table.answer(fields.rest, read_seed(fields.rest.get("seed")))

    def _table_for(self, stated: object) -> "_Table":
        key = repr(stated)
        if key not in self._tables:
            if len(self._tables) == _RULE_SETS_KEPT:
                del self._tables[next(iter(self._tables))]
            own = Fields({"rules": stated or None}, "a question").optional(
                "rules", read_rules_field
            )
            rules = with_named(own, self._named) if self._named else own or preset(DEFAULT_PRESET)
            if self._named and PYTHON in self._named.values and PYTHON not in rules.values:
                raise InputError("the question's rules are not those of the file in Python")
            self._tables[key] = _Table(rules, AskedStrategy(self._strategy, rules))
        return self._tables[key]

    def __repr__(self) -> str:
        return f"tricksim.player({self._strategy.name!r})"


class _Table:
    """The strategy under one rule set, with what it remembers at each seat."""

    def __init__(self, rules: RuleSet, strategy: AskedStrategy) -> None:
        self._linked, self._notation, self._strategy = link(rules), rules.family.notation, strategy
        self._memories: dict[int, tuple[tuple[int, int], SeatMemory]] = {}

    def answer(self, question: dict[str, Any], seed: int) -> Answer:
        try:
            state: State = self._notation.read_question(question, self._linked.book)
        except HaltError:
            raise_kept()
            raise
        seat = state.to_move
        state.seats[seat].stream.state = derive_seed(seed, "player")
        # A question that comes earlier in a game than the seat's last one starts a new game.
        now = state.table.hand_number, len(question.get("plays") or question.get("moves") or ())
        then, memory = self._memories.get(seat, (now, EMPTY_MEMORY))
        answer, memory = self._strategy.answer(state, memory if then <= now else EMPTY_MEMORY)
        self._memories[seat] = now, memory
        return answer


def player(strategy: Spec, *, rules: RulesSource | None = None) -> Player:
    """Return a strategy as a player whose `move(question)` answers as an outside bot does.

    `rules` are those for questions that state none. A rule file in Python runs only if it is named
    here.
    """
    return Player(strategy, rules)


def answer_lines(asked: Player, lines: Iterable[bytes]) -> Iterator[str]:
    """Yield a line of JSON for each question. A question that fails gets {"error": ...}."""
    for line in filter(bytes.strip, lines):
        try:
            if len(line) > limits.RULE_FILE_CHARACTERS:
                raise InputError(f"a question has at most {limits.RULE_FILE_CHARACTERS:,} bytes")
            yield json.dumps(asked.move(parse_json(line.decode("utf-8-sig", "replace"))))
        except TricksimError as error:
            yield json.dumps({"error": str(error)})
