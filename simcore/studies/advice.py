"""What is each choice worth here?"""

from simcore.cards.notation import names_in
from simcore.formats import Json
from simcore.games.catalog import DECISIONS
from simcore.games.layouts import State
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.rules.ruleset import RuleSet
from simcore.studies.rating import LEARNED, Rater, Trials, legal_moves, read_players, with_slips
from simcore.tricks.decisions import Answer

SAMPLES = 4000
_SECOND_OPINION_MOVES, _SECOND_OPINION_DEALS = 4, 256


class Adviser:
    """`master`, for one rule set and one way for the others to play."""

    def __init__(self, rules: RuleSet, others: Strategy, adapter: Adapter) -> None:
        others, own = read_players(others)
        self._rules, self._rater = rules, Rater(rules, others, own, adapter)
        # Advice is checked against others who play in another way.
        self._second_name, second = (LEARNED, own) if own else ("casual", with_slips(others, 1.0))
        self._second = Rater(rules, second, None if own else others, adapter)
        self._others = others.name

    def advise(self, state: State, samples: int, seed: int, for_the_game: bool) -> Json:
        measure = "wins" if for_the_game and self._rules["max_hands"] > 1 else "edge"
        stand_ins, trials = legal_moves(state), Trials(self._rater, state, seed)
        ranked = trials.race(list(dict.fromkeys(stand_ins.values())), samples, measure)
        rated = {
            move: trials.estimates(move)
            | {
                "behind": trials.behind(move, ranked[0], "edge"),
                "win_chance_behind": trials.behind(move, ranked[0], "wins"),
                "samples": trials.samples(move),
            }
            for move in ranked
        }
        places = {move: place for place, move in enumerate(ranked)}
        moves = sorted(stand_ins, key=lambda move: places[stand_ins[move]])
        return {
            "ask": DECISIONS[state.decision].ask,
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
        """A move that is clearly better if the others play in the second way."""
        moves, trials = ranked[:_SECOND_OPINION_MOVES], Trials(self._second, state, seed)
        best = trials.race(moves, _SECOND_OPINION_DEALS, measure)[0]
        if (trials.behind(moves[0], best, measure)["low"] or 0) <= 0:
            return None
        return {"others": self._second_name, "move": self._name(state, best)}

    def _name(self, state: State, move: int) -> Answer:
        return DECISIONS[state.decision].name(move, names_in(self._rules.book))
