"""What is each choice worth in a position?"""

from simcore.engine.course import raise_kept
from simcore.engine.lineup import HaltError
from simcore.engine.state import State
from simcore.formats import Json
from simcore.players.levels import at_level
from simcore.players.networks import Adapter
from simcore.players.specs import LEARNED, Strategy
from simcore.results.judging import Advice, Choice, SecondOpinion
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.studies.judging.play_outs import Rater, Trials, move_name, positions_in, read_players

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

    def advise(self, state: State, samples: int, seed: int, for_the_game: bool) -> Advice:
        measure = "wins" if for_the_game and self._rules["max_hands"] > 1 else "edge"
        stand_ins, trials = self._rater.positions.moves(state), Trials(self._rater, state, seed)
        ranked = trials.race(list(dict.fromkeys(stand_ins.values())), samples, measure)
        prospects = {move: trials.estimates(move) for move in ranked}
        is_card = self._rules.family.notation.decisions[state.decision].is_card
        places = {move: place for place, move in enumerate(ranked)}
        moves = sorted(stand_ins, key=lambda move: places[stand_ins[move]])

        def choice(move: int, tried: int) -> Choice:
            is_near_the_top = places[tried] < _ALWAYS_CONSIDERED
            return {
                "move": move_name(self._rules, state, move),
                **prospects[tried],
                "considered": is_card or is_near_the_top or trials.is_favoured(tried),
                "behind": trials.behind(tried, ranked[0], "edge"),
                "win_chance_behind": trials.behind(tried, ranked[0], "wins"),
                "samples": trials.samples(tried),
            }

        return {
            **self._rules.description(),
            "ask": self._rules.family.notation.decisions[state.decision].ask,
            "seat": state.to_move,
            "others": self._others,
            "ranked_by": "win_chance" if measure == "wins" else "edge",
            "choices": [choice(move, stand_ins[move]) for move in moves],
            "depends_on_others": self._second_opinion(state, ranked, seed, measure),
        }

    def _second_opinion(
        self, state: State, ranked: list[int], seed: int, measure: str
    ) -> SecondOpinion | None:
        """Return a move that is clearly better if the others play in the second way, if any is."""
        moves, trials = ranked[:_SECOND_OPINION_MOVES], Trials(self._second, state, seed)
        best = trials.race(moves, _SECOND_OPINION_DEALS, measure)[0]
        if (trials.behind(moves[0], best, measure)["low"] or 0) <= 0:
            return None
        return {"others": self._second_name, "move": move_name(self._rules, state, best)}
