"""What `search` needs of a trick game: sampled deals, the moves worth trying, and play-outs."""

from typing import Annotated

from simcore.cards.sets import (
    NO_CARD,
    SUITS,
    Cards,
    Holding,
    above,
    below,
    count,
    each,
    first,
    index_of,
    is_one_card,
    last,
    lowest_cards,
    only_if,
)
from simcore.cards.streams import random_below
from simcore.compiler.lanes import WIDTH
from simcore.compiler.primitives import clear, copy, in_every_lane, like, pack_masks, scratch
from simcore.compiler.structs import Array
from simcore.engine.encoding import Weighing
from simcore.engine.lineup import HaltError, Player
from simcore.search.sampling import (
    UNUSUAL,
    Choices,
    Sampler,
    add_choice,
    add_near_choices,
    play_out_in_steps,
    weigh,
)
from simcore.tricks import codes
from simcore.tricks.hand.bidding import may_bid
from simcore.tricks.hand.steps import TrickSteps, finish_play, play_until_tricks
from simcore.tricks.hidden import inference, sampling
from simcore.tricks.kit import unseen
from simcore.tricks.lanes.hands import (
    ByLane,
    BySeatAndLane,
    Lanes,
    choose_opening_leaders,
    choose_pass,
    clear_lanes,
    copy_tricks,
    hand_over_passes,
    note_standing,
    play_out,
    take_outcome,
)
from simcore.tricks.view import TrickSeat, TrickState, TrickView

_SETTLING_STEPS, _STEPS_BETWEEN = 10, 1  # of the Markov chain, for each holder
# Beyond these gaps a move is hardly ever the best. A network errs most in the play of the cards.
_WIDEST_GAP, _WIDEST_FOR_A_BID, _WIDEST_FOR_A_PASS = 14.0, 9.0, 4.0
# A draw's worth is hard to see in the luck of the draws to come, so it takes more to overrule.
_DRAW_CAUTION = 8.0


class TrickSampler(Sampler):
    facts: inference.Inference
    deal: sampling.SampledDeal
    seeds: ByLane
    hands: BySeatAndLane
    twice: BySeatAndLane
    unheld: Annotated[Array[Holding], WIDTH]  # the unseen cards that nobody holds
    known: TrickSteps
    state: TrickSteps

    def only_move(self, view: TrickView, decision: int) -> int:
        return only_if(decision == codes.PLAY and is_one_card(view.legal), view.legal)

    def gather(self, view: TrickView) -> None:
        _gather(self, view)

    def sample_deals(self, view: TrickView) -> bool:
        facts, deal, players = self.facts, self.deal, view.rules.players
        if not sampling.start_deal(view, facts, deal):
            return False
        sampling.metropolis_steps(view, facts, deal, _SETTLING_STEPS * facts.holders)
        for lane in range(WIDTH):
            self.seeds[lane] = random_below(view, 1 << 31) << 32 | random_below(view, 1 << 31)
            sampling.metropolis_steps(view, facts, deal, _STEPS_BETWEEN * facts.holders)
            for seat in range(players):
                self.hands[seat][lane], self.twice[seat][lane] = sampling.hand_of(facts, deal, seat)
            self.unheld[lane].cards, self.unheld[lane].twice = sampling.hand_of(
                facts, deal, players
            )
            if self.known.decision != codes.BLIND:
                self.hands[view.seat][lane], self.twice[view.seat][lane] = view.hand, view.twice
        return True

    def enter(self, deal: int) -> None:
        state = self.state
        copy(state, self.known)
        state.shuffle.state = state.choices.state = state.choice_key = self.seeds[deal]
        for seat in range(state.table.rules.players):
            own, dealt = state.seats[seat], state.dealt[seat]
            dealt.cards, dealt.twice = self.hands[seat][deal], self.twice[seat][deal]
            if state.decision != codes.BLIND:
                own.hand, own.twice = dealt.cards, dealt.twice
        self.fill_in_the_rest(self.unheld[deal])

    def fill_in_the_rest(self, unheld: Holding) -> None:
        """Give `state` whatever is hidden besides the hands."""

    def add_choices(self, view: TrickView, policy: Player, habit: int, choices: Choices) -> None:
        if policy.weigh:
            _add_weighed(self.state, policy, habit, choices)
        elif self.state.decision == codes.PLAY:
            _add_plays(view, habit, choices)
        elif self.state.decision == codes.PASS:
            _add_passes(view, habit, choices)
        else:
            _add_bids(view, self.state.decision, choices)

    def effort(self, decision: int) -> tuple[int, float]:
        return 2 if decision == codes.BID else 1, _DRAW_CAUTION if decision == codes.DRAW else 1.0


def _gather(sampler: TrickSampler, view: TrickView) -> None:
    known = sampler.known
    known.given[view.seat].cards, known.passable[view.seat] = view.passed, view.legal
    copy(known.face_up, known.table.shown)
    if sampler.lineup.players[0].weigh:
        copy(sampler.state, known)
        inference.recall_decisions(view, sampler.state, sampler.facts)
    sampler.facts.follows_odds = sampler.is_for_advice or sampler.lineup.players[0].weigh != 0
    inference.gather_facts(view, known.table, known.decision, sampler.facts)


def _add_weighed(state: TrickState, policy: Player, habit: int, choices: Choices) -> None:
    """Add the moves that a learned policy finds nearly as good. A pass may differ in one card."""
    own, weighing = state.seats[state.to_move], scratch(Weighing)
    if state.decision != codes.PASS:
        weigh(policy, state.table, own, state.decision, weighing)
        add_near_choices(
            weighing,
            NO_CARD,
            _WIDEST_FOR_A_BID if state.decision == codes.BID else _WIDEST_GAP,
            choices,
        )
        return
    picker = scratch(like(state, TrickSeat))
    for dropped in each(habit):
        copy(picker, own)
        for card in each(habit ^ dropped):
            state.table.pick_card(picker, card)
        weigh(policy, state.table, picker, codes.PASS, weighing)
        add_near_choices(weighing, habit ^ dropped, _WIDEST_FOR_A_PASS, choices)


def _add_plays(view: TrickView, habit: int, choices: Choices) -> None:
    """Add one card of each run that nothing in play separates, and that is worth the same."""
    rules, live = view.rules, unseen(view) | view.trick
    run = NO_CARD
    for card in each(view.legal):
        run |= card
        after = first((view.legal | live) & above(card))
        goes_on = after & view.legal and not (card | after) & (live | rules.unlike_cards)
        if not (goes_on and rules.values[index_of(card)] == rules.values[index_of(after)]):
            add_choice(choices, habit if run & habit else card, UNUSUAL)
            run = NO_CARD


def _add_passes(view: TrickView, habit: Cards, choices: Choices) -> None:
    """Add the tops of the suits in each mix near the habit, and the low cards that ready a moon."""
    hand = view.legal
    add_choice(choices, lowest_cards(hand, view.count), UNUSUAL)
    for suit in SUITS:
        cards = _top_cards(hand & suit, view.count)
        mix = cards | _top_cards(habit & ~suit, view.count - count(cards))
        add_choice(choices, mix if cards else habit, UNUSUAL)
    for dropped in each(habit):
        for suit in SUITS:
            rest = hand & suit & ~habit
            add_choice(choices, habit ^ dropped | last(rest) if rest else habit, UNUSUAL)
    for suit in SUITS:
        held = hand & suit & ~habit
        second = last(held & below(last(held))) | first(held & view.rules.heavy_cards)
        pair = last(held) | first(second)
        if count(pair) == 2 and view.count >= 2:
            add_choice(choices, pair | _top_cards(habit, view.count - 2), UNUSUAL)
    for index in range(choices.count):  # a short habit can leave a mix incomplete
        if count(choices.moves[index]) != view.count:
            choices.moves[index] = habit


def _top_cards(cards: Cards, wanted: int) -> Cards:
    return cards ^ lowest_cards(cards, max(count(cards) - wanted, 0))


def _add_bids(view: TrickView, decision: int, choices: Choices) -> None:
    """Add the moves of a decision that is neither a pass nor a card."""
    if decision == codes.BID:
        for bid in range(codes.NIL, view.max_bid + 1):
            if may_bid(view, bid):
                add_choice(choices, bid, UNUSUAL)
    elif decision == codes.BLIND:
        add_choice(choices, codes.NO_BID, UNUSUAL)
        add_choice(choices, codes.BLIND_NIL if view.may_blind_nil else codes.NO_BID, UNUSUAL)
        add_choice(choices, codes.BLIND_SIX if view.may_blind_six else codes.NO_BID, UNUSUAL)
    else:
        add_choice(choices, first(view.legal), UNUSUAL)
        add_choice(
            choices,
            NO_CARD if view.rules.deal == codes.DEAL_DRAW_ONE else last(view.legal),
            UNUSUAL,
        )


class LaneSampler(TrickSampler):
    """It plays a move out on all the deals at once, if the policy has a lane form."""

    lanes: Lanes
    cards: BySeatAndLane  # as they are at the first trick
    cards_twice: BySeatAndLane

    def gather(self, view: TrickView) -> None:
        _gather(self, view)
        lanes, policy, player = self.lanes, self.lineup.players[0], self.lanes.plan.players[0]
        copy(lanes.table.rules, self.known.table.rules)
        player.play, player.pass_cards = (
            policy.lane_functions[codes.PLAY],
            policy.lane_functions[codes.PASS],
        )
        player.params_address = policy.params[codes.PLAY]
        lanes.plan.player_count, lanes.plan.reads_seat_fields = 1, True
        self.in_lanes = view.rules.plays_in_lanes and player.play != 0

    def play_out(self, move: int, deal: int) -> None:
        if not self.in_lanes:
            play_out_in_steps(self, move, deal)
            return
        if deal == 0:
            _play_out_every_lane(self, move)
        state, table, before = self.state, self.state.table, self.known.table
        state.winners = 0
        clear(state.events)
        for side in range(table.rules.sides):  # the last lane's score is taken back
            table.totals[side], table.bags[side] = before.totals[side], before.bags[side]
            table.sets[side] = before.sets[side]
        self.lanes.standings.recall_bids(deal, table)
        take_outcome(self.lanes, deal, table)
        finish_play(state)


def _play_out_every_lane(sampler: LaneSampler, move: int) -> None:
    lanes, known, rules = sampler.lanes, sampler.known, sampler.known.table.rules
    own = known.seats[known.to_move]
    passes = known.decision == codes.PASS and rules.passes_in_lanes and not own.passed
    is_stepped = known.decision != codes.PLAY and not passes
    for lane in range(WIDTH):
        if is_stepped:
            _step_to_tricks(sampler, move, lane)
        note_standing(lanes.standings, lane, sampler.state.table if is_stepped else known.table)
    clear_lanes(lanes)
    for seat in range(rules.players):
        lanes.hands[seat] = pack_masks(sampler.cards[seat] if is_stepped else sampler.hands[seat])
        lanes.twice[seat] = pack_masks(
            sampler.cards_twice[seat] if is_stepped else sampler.twice[seat]
        )
        lanes.passed[seat] = own.passed if seat == own.seat else NO_CARD
    lanes.discarded[own.seat] = own.discarded
    if known.decision == codes.PLAY:
        copy_tricks(lanes, known.table)
        play_out(lanes, move)
        return
    if passes:
        for seat in range(rules.players):
            lanes.passed[seat] = move if seat == own.seat else choose_pass(lanes, seat)
        hand_over_passes(lanes, in_every_lane(known.table.pass_offset))
    choose_opening_leaders(lanes)
    play_out(lanes, NO_CARD)


def _step_to_tricks(sampler: LaneSampler, move: int, lane: int) -> None:
    state = sampler.state
    sampler.enter(lane)
    if not state.apply_before_play(state.decision, move):
        raise HaltError
    play_until_tricks(state, sampler.lineup)
    for seat in range(state.table.rules.players):
        own = state.seats[seat]
        sampler.cards[seat][lane], sampler.cards_twice[seat][lane] = own.hand, own.twice
