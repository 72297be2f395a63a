"""What `search` assumes of Hearts and its players."""

from simcore.cards.sets import NO_CARD, Card, Cards, Holding, above, below, only_if, suit_of
from simcore.compiler.primitives import copy
from simcore.engine.state import NEVER
from simcore.games.hearts.steps import HeartsSteps
from simcore.tricks.codes import PASS
from simcore.tricks.hidden.inference import Inference
from simcore.tricks.hidden.searching import LaneSampler
from simcore.tricks.view import TrickRules, TrickView


class HeartsInference(Inference):
    def passed_over(self, view: TrickView, seat: int, index: int, best: Card) -> Cards:
        """Players lead low, duck as high as they can, and shed the queen at the first chance."""
        rules, card, is_first_trick = view.rules, view.plays[index], index < view.rules.players
        if best == NO_CARD:
            return only_if(not is_first_trick, below(card)) & ~rules.bonus_cards
        queens = only_if(not (is_first_trick or card & rules.heavy_cards), rules.heavy_cards)
        higher = only_if(not card & rules.heavy_cards, above(card) & ~rules.bonus_cards)
        if not card & suit_of(best):
            return queens | higher
        if is_first_trick and rules.barred:
            return higher
        return only_if(card < best, higher & below(best))


class HeartsSampler(LaneSampler):
    state: HeartsSteps

    def hand_scale(self, rules: TrickRules) -> float:
        return 7.0 if rules.moon_value == NEVER else 1.15 * rules.moon_value / rules.sides

    def fill_in_the_rest(self, unheld: Holding) -> None:
        state = self.state
        copy(state.kitty, unheld)
        if not state.table.rules.deck_twice:  # with two, a kitty that was seen is among the unheld
            state.kitty.cards |= state.seats[state.to_move].discarded
        if state.decision == PASS:
            state.table.turn = 0  # the seats before this one passed in secret, and choose again
