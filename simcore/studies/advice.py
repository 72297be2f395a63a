"""What is each choice worth in a position, and what did each decision of a recorded game cost?"""

from collections.abc import Container, Iterator

from simcore.cards.notation import names_in
from simcore.cards.streams import derive_seed
from simcore.engine.course import raise_kept
from simcore.engine.lineup import HaltError
from simcore.engine.notation import Answer
from simcore.engine.state import State
from simcore.formats import Json
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.records.following import Record, follow, start_of
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.stats import intervals
from simcore.studies.rating import LEARNED, Rater, Trials, at_level, positions_in, read_players

SAMPLES = 4000
_ALWAYS_CONSIDERED = 3  # of the best bids or passes; any others only if `expert` thinks of them
_SECOND_OPINION_MOVES, _SECOND_OPINION_DEALS = 4, 256


def read_position(given: Json, rules: RuleSet) -> State:
    """Return a state that asks the position's question. It holds only that seat's cards."""
    try:
        return positions_in(rules).read(given, link(rules).book)
    except HaltError:
        raise_kept()
        raise


class Adviser:
    """Advises as `master` would play, for one rule set and one way for the others to play."""

    def __init__(self, rules: RuleSet, others: Strategy, adapter: Adapter) -> None:
        others, own = read_players(others)
        self._rules, self._rater = rules, Rater(rules, others, own, adapter)
        # Advice is checked against others who play in another way.
        self._second_name, second = (
            (LEARNED, own) if own else ("casual", at_level(others, "casual"))
        )
        self._second = Rater(rules, second, None if own else others, adapter)
        self._others = others.name

    def advise(self, state: State, samples: int, seed: int, for_the_game: bool) -> Json:
        measure = "wins" if for_the_game and self._rules["max_hands"] > 1 else "edge"
        stand_ins, trials = self._rater.positions.moves(state), Trials(self._rater, state, seed)
        ranked = trials.race(list(dict.fromkeys(stand_ins.values())), samples, measure)
        rated = {move: trials.estimates(move) for move in ranked}
        is_card = self._rules.family.notation.decisions[state.decision].is_card
        for place, (move, figures) in enumerate(rated.items()):
            figures["considered"] = (
                is_card or place < _ALWAYS_CONSIDERED or trials.is_favoured(move)
            )
            figures["behind"] = trials.behind(move, ranked[0], "edge")
            figures["win_chance_behind"] = trials.behind(move, ranked[0], "wins")
            figures["samples"] = trials.samples(move)
        places = {move: place for place, move in enumerate(ranked)}
        moves = sorted(stand_ins, key=lambda move: places[stand_ins[move]])
        return {
            "ask": self._rules.family.notation.decisions[state.decision].ask,
            "seat": state.to_move,
            "others": self._others,
            "ranked_by": "win_chance" if measure == "wins" else "edge",
            "choices": [
                {"move": self._name(state, move), **rated[stand_ins[move]]} for move in moves
            ],
            "depends_on_others": self._second_opinion(state, ranked, seed, measure),
        }

    def _second_opinion(
        self, state: State, ranked: list[int], seed: int, measure: str
    ) -> Json | None:
        """Return a move that is clearly better if the others play in the second way, if any is."""
        moves, trials = ranked[:_SECOND_OPINION_MOVES], Trials(self._second, state, seed)
        best = trials.race(moves, _SECOND_OPINION_DEALS, measure)[0]
        if (trials.behind(moves[0], best, measure)["low"] or 0) <= 0:
            return None
        return {"others": self._second_name, "move": self._name(state, best)}

    def _name(self, state: State, move: int) -> Answer:
        return self._rules.family.notation.decisions[state.decision].name(
            move, names_in(self._rules.book)
        )


REVIEW_SAMPLES = 1000


def decisions_in(
    record: Record, seats: Container[int], hands: Container[int]
) -> Iterator[tuple[State, int]]:
    """Yield each state in which one of the seats had a choice, and its move. Hands count from 1."""
    stepper, positions = start_of(record), positions_in(record.rules)
    for moves in follow(record, stepper):
        state = stepper.state
        is_wanted = state.to_move in seats and state.table.hand_number + 1 in hands
        # A pass of both copies of a card is no move that can be rated.
        if is_wanted and len(legal := positions.moves(state)) > 1 and moves[0] in legal:
            yield state, moves[0]


def judge(rater: Rater, state: State, move: int, samples: int, seed: int) -> Json:
    """Return what a move cost against the best.

    The best move is picked on some deals and its gain is measured on others, since the pick would
    flatter it. A move that gave up points for a better chance to win is not faulted.
    """
    table = state.table
    decision = rater.rules.family.notation.decisions[state.decision]
    names = names_in(rater.rules.book)
    in_hand = rater.positions.place(state)
    place = table.hand_number, state.to_move, state.decision, *in_hand
    stand_ins = rater.positions.moves(state)
    moves, own = list(dict.fromkeys(stand_ins.values())), stand_ins[move]
    race, fresh = (Trials(rater, state, derive_seed(seed, f"{part} {place}")) for part in "ab")
    best = race.race(moves, samples // 2, "lead")[0] if len(moves) > 1 else own
    cost = win_cost = intervals.exactly(0.0)
    chances = {}
    if best != own:
        fresh.extend([own, best], samples)
        costs = fresh.behind(own, best, "lead"), fresh.behind(own, best, "wins")
        plays_for_the_game = table.rules.max_hands > 1 and (costs[1]["high"] or 0) < 0
        if plays_for_the_game:
            best = own
        else:
            cost, win_cost = costs
            chances = {"move": fresh.chances(own), "best": fresh.chances(best)}
    return {
        "hand": table.hand_number + 1,
        "seat": state.to_move,
        "ask": decision.ask,
        "cards_played": in_hand[0],
        "move": decision.name(move, names),
        "best": decision.name(move if best == own else best, names),
        "cost": cost,
        "win_cost": win_cost,
        "chances": chances,
    }
