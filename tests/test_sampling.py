"""The deals that advice samples, against a count of every deal in small endings."""

import itertools
import math
from collections import Counter

import pytest

import tricksim
from simcore.cards.notation import names_in
from simcore.cards.streams import derive_seed
from simcore.compiler.primitives import like
from simcore.engine.encoding import logarithm
from simcore.engine.state import view_of
from simcore.players.networks import Adapter
from simcore.players.seating import params_of
from simcore.players.specs import read_strategy
from simcore.search.sampling import Sampler, set_up
from simcore.studies.judging.play_outs import Rater
from simcore.tricks.hidden.inference import negative_log_likelihood
from tests.helpers import recorded

CHAINS = 150


def endings(rules, players, hands):
    """Yield the records of single hands, with a position two or three tricks from the end."""
    for number, record in enumerate(recorded(rules, players, hands=hands, seating="fixed")):
        bids = len(record["hands"][0].get("bids", ()))
        yield record, tricksim.Game.from_record(record, bids + 40 + number % 4)


def legal_deals(record, game):
    """Return each way to share out the hidden cards under which the engine allows every play."""
    state, (hand,) = game._state, record["hands"]
    names, held = names_in(state.table.rules), [state.seats[n].hand for n in range(4)]
    played = [set(dealt) - set(names.listed(held[n])) for n, dealt in enumerate(hand["deal"])]
    others = [seat for seat in range(4) if seat != state.to_move]
    holders = [seat for seat in others for _ in range(held[seat].bit_count())]
    hidden, found = [card for seat in others for card in tricksim.each(held[seat])], []
    for order in set(itertools.permutations(holders)):
        hands = list(held)
        for seat in others:
            hands[seat] = sum(card for card, own in zip(hidden, order, strict=True) if own == seat)
        stepper = game._stepper.copy()
        for seat in range(4):
            stepper.state.dealt[seat].cards = hands[seat] | sum(map(names.parse, played[seat]))
        stepper._entries["open_given_hand"](stepper._address, None)
        bids = [state.table.bids[(hand["dealer"] + n) % 4] for n in range(1, 5) if "bids" in hand]
        if all(map(stepper.apply, [*bids, *state.table.plays[: state.table.play_count]])):
            found.append(tuple(hands))
    return found


def sampled_deals(rater, state):
    batches = (rater.sampled_hands(state, derive_seed(chain, "test")) for chain in range(CHAINS))
    return Counter(tuple(hands) for batch in batches for hands in batch.tolist())


def distance(sampled, weights):
    """Return the share of the sampled deals that would have to move to match the weights."""
    assert sampled.keys() <= weights.keys()
    shares = (
        (sampled[deal] / sampled.total(), own / sum(weights.values()))
        for deal, own in weights.items()
    )
    return sum(abs(seen - due) for seen, due in shares) / 2


def rater_of(game, others):
    return Rater(game._stepper.rules, read_strategy(others), None, Adapter())


def is_ring(state):
    """Whether each of the others lacks a different one of three suits that are still out."""
    others = [seat for seat in range(4) if seat != state.to_move]
    out = [suit for suit in tricksim.SUITS if any(state.seats[n].hand & suit for n in others)]
    lacking = [[suit for suit in out if state.table.voids[n] & suit] for n in others]
    return len(out) == 3 and sorted(lacking) == [[suit] for suit in sorted(out)]


def test_by_the_cards_alone_every_deal_is_as_likely(monkeypatch):
    monkeypatch.setattr(
        "simcore.studies.judging.play_outs.SEARCH", "search:inference=0,trust_bids=0"
    )
    found = list(endings({"base": "hearts", "pass_cards": 0}, "random", 400))
    rings = [(record, game) for record, game in found if is_ring(game._state)]
    assert len(rings) >= 3
    for record, game in rings[:6] + found[:4]:
        deals = dict.fromkeys(legal_deals(record, game), 1)
        sampled = sampled_deals(rater_of(game, "random"), game._state)
        assert distance(sampled, deals) < 0.02 + len(deals) ** 0.5 / 150


@pytest.mark.parametrize("rules", [{"base": "hearts", "pass_cards": 0}, "spades-plain"], ids=str)
def test_the_deals_follow_the_likelihood_of_the_others_moves(rules, without_adapting):
    furthest_from_even = 0
    for record, game in endings(rules, "expert", 4):
        state, rater = game._state, rater_of(game, "expert")
        view, sampler = view_of(state), like(state, Sampler)()
        view.params = type(params_of(read_strategy("search"))).from_address(rater._search.params[0])
        sampler.is_for_advice = True
        set_up(sampler, view, state.decision)
        weights = {}
        for deal in legal_deals(record, game):
            others = (seat for seat in range(4) if seat != view.seat)
            costs = (negative_log_likelihood(view, sampler.facts, n, deal[n]) for n in others)
            weights[deal] = math.exp(-sum(costs))
        sampled = sampled_deals(rater, state)
        assert distance(sampled, weights) < 0.03 + len(weights) ** 0.5 / 150
        furthest_from_even = max(furthest_from_even, distance(sampled, dict.fromkeys(weights, 1)))
    assert furthest_from_even > 0.3


def test_the_logarithm_is_right():
    for number in (1e-30, 0.003, 0.5, 0.7, 1.0, 1.39):
        assert logarithm(number) == pytest.approx(math.log(number), abs=1e-5)


def test_advice_stops_a_moon_that_the_cards_allow():
    """If the others are taken to play just as expert does, the moon seems all but impossible."""
    plays = (
        "2C 7D TC KC 9S 4H 8S AS AD 3D AH 5D KD 8D QH 6D QD 9D TH 4D JD JH 9H 2D TD 8H 5H KH "
        "KS 6S 8C 7S QS 4S 7C 5S JS 6H 6C 3S TS 2H 5C 2S AC"
    )
    advice = tricksim.advise(rules="hearts", hand="QC 9C", plays=plays, seed=1, **{"pass": "none"})
    nine, queen = advice.data["choices"]
    assert (nine["move"], nine["chances"]["rival_moon"]["value"]) == ("9C", 0)
    assert 0.1 < queen["chances"]["rival_moon"]["value"] < 0.4
