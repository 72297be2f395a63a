"""What is each choice worth in a position?"""

import itertools
import math
import statistics
from collections.abc import Sequence

from simcore.cards.streams import derive_seed
from simcore.compiler.lanes import WIDTH
from simcore.engine.course import raise_kept
from simcore.engine.lineup import HaltError
from simcore.engine.state import State
from simcore.formats import Json
from simcore.players.levels import at_level
from simcore.players.networks import Adapter
from simcore.players.specs import LEARNED, Strategy
from simcore.results.judging import Advice, Choice, SecondOpinion, UntoldCard
from simcore.rules.linking import link
from simcore.rules.ruleset import RuleSet
from simcore.stats.intervals import multiplier, widening
from simcore.studies.judging.play_outs import Rater, Trials, move_name, read_players

SAMPLES = 4000
_ALWAYS_CONSIDERED = 3  # of the best bids or passes; any others only if `expert` thinks of them
_SECOND_OPINION_MOVES, _SECOND_OPINION_DEALS = 4, 256
# A position from memory is completed by drawing possible earlier tricks, at most _MOST_WAYS times.
# Advice says that an untold card matters only on the evidence of _FEWEST_WAYS such draws or more.
_MOST_WAYS, _FEWEST_WAYS = 4096, 10


def recall_position(given: Json, rules: RuleSet, seed: int = 0, samples: int = 1) -> list[State]:
    """Return the position's state, or for one from memory, a state for each batch of samples."""
    ways = min(max(math.ceil(samples / WIDTH), 1), _MOST_WAYS)
    try:
        return rules.family.positions.recall(
            given, link(rules).book, derive_seed(seed, "ways"), ways
        )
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

    def advise(
        self,
        state: State,
        samples: int,
        seed: int,
        for_the_game: bool,
        other_ways: Sequence[State] = (),
    ) -> Advice:
        measure = "wins" if for_the_game and self._rules["max_hands"] > 1 else "edge"
        stand_ins, trials = (
            self._rater.positions.moves(state),
            Trials(self._rater, state, seed, other_ways),
        )
        if any(self._rater.positions.moves(way) != stand_ins for way in other_ways):
            stand_ins = {move: move for move in stand_ins}
        ranked = trials.race(list(dict.fromkeys(stand_ins.values())), samples, measure)
        prospects = {move: trials.estimates(move) for move in ranked}
        is_card = self._rules.family.notation.decisions[state.decision].is_card
        places = {move: place for place, move in enumerate(ranked)}
        moves = sorted(stand_ins, key=lambda move: places[stand_ins[move]])

        def choice(move: int, tried: int) -> Choice:
            is_likely = places[tried] < _ALWAYS_CONSIDERED or trials.is_favoured(tried)
            return {
                "move": move_name(self._rules, state, move),
                **prospects[tried],
                "considered": is_card or (move == tried and is_likely),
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
            "depends_on_others": self._second_opinion([state, *other_ways], ranked, seed, measure),
            "worth_telling": self._worth_telling([state, *other_ways], trials, ranked, measure),
        }

    def _worth_telling(
        self, ways: list[State], trials: Trials, ranked: list[int], measure: str
    ) -> UntoldCard | None:
        """Return the untold card that most clearly makes another move better, if any does."""
        gone, cases = [self._rater.positions.gone(way) for way in ways], []
        untold = sorted(set.union(*gone) - set.intersection(*gone))
        if not untold:
            return None
        for move in ranked[1:_SECOND_OPINION_MOVES]:
            gains_by_batch = trials.gains_by_batch(move, ranked[0], measure).tolist()
            for card, is_gone in itertools.product(untold, (True, False)):
                pairs = zip(gains_by_batch, gone, strict=False)
                gains = [gain for gain, own in pairs if (card in own) == is_gone]
                if len(gains) >= _FEWEST_WAYS and (spread := statistics.stdev(gains)):
                    errors = statistics.fmean(gains) / spread * math.sqrt(len(gains))
                    cases.append((errors, len(gains), card, is_gone, move))
        if not cases:
            return None
        errors, size, card, is_gone, move = max(cases)
        if errors < multiplier(size) * widening(size, len(cases)):
            return None
        return {"card": card, "is_gone": is_gone, "move": move_name(self._rules, ways[0], move)}

    def _second_opinion(
        self, ways: list[State], ranked: list[int], seed: int, measure: str
    ) -> SecondOpinion | None:
        """Return a move that is clearly better if the others play in the second way, if any is."""
        state, *others = ways
        moves, trials = ranked[:_SECOND_OPINION_MOVES], Trials(self._second, state, seed, others)
        best = trials.race(moves, _SECOND_OPINION_DEALS, measure)[0]
        if (trials.behind(moves[0], best, measure)["low"] or 0) <= 0:
            return None
        return {"others": self._second_name, "move": move_name(self._rules, state, best)}
