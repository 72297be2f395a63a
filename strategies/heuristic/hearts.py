"""The heuristic's decisions in Hearts, and its weights as `tricksim tune` left them."""

from functools import partial

import tricksim as ts
from tricksim._strategies.heuristic import odds

REVISION = 2

HONOURS = ts.ACES | ts.KINGS | ts.QUEENS | ts.JACKS
MOON_NONE, MOON_WIN = ts.option("moon", "none"), ts.option("moon", "win")


def has_moons(view: ts.View) -> bool:
    return view.rules.moon != MOON_NONE and view.rules.point_cards != 0


def moon_advice(view: ts.View, out: ts.Cards) -> ts.Card:
    """A card if this side is going for the moon or another must be stopped."""
    rules, params = view.rules, view.params
    lowest_taker, highest_taker = rules.sides, -1
    for seat in range(rules.players):
        has_points = view.taken[seat] & (rules.point_cards | rules.moon_needs) != 0
        lowest_taker = min(lowest_taker, ts.where(has_points, rules.side_of[seat], rules.sides))
        highest_taker = max(highest_taker, ts.where(has_points, rules.side_of[seat], -1))
    has_all, card = lowest_taker == highest_taker, ts.NO_CARD
    queen_is_taken = view.played & rules.heavy_cards != 0

    is_strong = 100 * ts.count(view.hand & HONOURS) >= params.moon_honours * ts.count(view.hand)
    may_shoot = (has_all & (highest_taker == view.side)) | ((highest_taker < 0) & is_strong)
    if ts.anywhere(may_shoot):
        daring = params.moon_daring + params.moon_commitment * queen_is_taken
        daring += params.daring_for_the_game * (rules.moon == MOON_WIN)
        shoots = may_shoot & (weak_spots(view, view.hand, out) <= daring)
        if ts.anywhere(shoots):
            card = ts.only_if(shoots, _play_for_moon(view, out))

    alarm = params.alarm - params.alarm_queen * queen_is_taken
    if rules.moon == MOON_WIN:
        alarm -= params.alarm_for_the_game
    is_alarming = 100 * ts.count(view.played & rules.point_cards) >= alarm * ts.count(
        rules.point_cards
    )
    must_stop = has_all & (highest_taker != view.side) & is_alarming
    if ts.anywhere(must_stop):
        card |= ts.only_if(must_stop, _play_against_moon(view, highest_taker, out))
    return card


def weak_spots(view: ts.View, hand: ts.Cards, out: ts.Cards) -> int:
    """In tenths, the tricks that this hand must give up; those with points count for more."""
    minors = _weakness(view, hand, out, ts.CLUBS) + _weakness(view, hand, out, ts.DIAMONDS)
    return minors + _weakness(view, hand, out, ts.SPADES) + _weakness(view, hand, out, ts.HEARTS)


@ts.inline
def _weakness(view: ts.View, hand: ts.Cards, out: ts.Cards, suit: ts.Cards) -> int:
    tops, rivals = ts.count(odds.masters(hand, out, suit)), ts.count(out & suit)
    rounds_to_clear = ts.quotient(2 * rivals + view.rules.players, view.rules.players)
    stoppers = ts.count(out & ts.above(ts.first(hand & suit)))
    rounds = min(ts.count(hand & suit), rounds_to_clear)
    losers = max(min(rounds - tops, stoppers), 0)
    has_points = ts.count(suit & view.rules.point_cards & (hand | out)) > 1
    return losers * ts.where(has_points, view.params.moon_heart_weight, 10)


def _play_for_moon(view: ts.View, out: ts.Cards) -> ts.Card:
    legal, point_cards = view.legal, view.rules.point_cards
    if view.leading:
        # Lose what must be lost while tricks are still clean, then run the winners.
        tops = odds.all_masters(legal, out)
        is_early = (view.played & point_cards == 0) & (view.trick_number <= view.params.moon_duck)
        losers = ts.only_if(is_early, legal & ~(tops | point_cards | HONOURS))
        return ts.prefer(
            ts.lowest(losers), ts.highest(ts.narrow(ts.narrow(legal, tops), ~point_cards))
        )
    taking = ts.only_if((view.trick | view.played) & point_cards != 0, ts.winners(view))
    winner = ts.first(taking) if ts.is_last_to_play(view) else ts.last(taking)
    return ts.prefer(winner, ts.lowest(ts.narrow(legal, ~point_cards)))


def _play_against_moon(view: ts.View, shooter: int, out: ts.Cards) -> ts.Card:
    """Take one heart, or give one to a third side, and until then keep the high cards."""
    rules = view.rules
    legal = ts.narrow(view.legal, ~rules.heavy_cards)
    if view.leading:
        return ts.lowest(ts.narrow(legal, odds.all_masters(legal & rules.point_cards, out)))
    winning_side = rules.side_of[max(ts.winning_seat(view), 0)]
    shooter_has_it = winning_side == shooter
    taking = ts.winners(view) & legal
    stops = ((view.trick | taking) & rules.point_cards != 0) & (view.trick & rules.heavy_cards == 0)
    stops |= shooter_has_it & (view.trick & rules.heavy_cards != 0) & (out & rules.point_cards == 0)
    cheaply = ts.only_if(stops & shooter_has_it, ts.first(taking))
    stopper = cheaply if ts.is_last_to_play(view) else ts.only_if(stops, ts.last(taking))
    costly = ts.where(winning_side == view.side, legal, view.legal) & rules.point_cards
    gift = ts.only_if((shooter_has_it == 0) & (legal & view.suit_led == 0), costly)
    return ts.prefer(
        stopper, ts.prefer(ts.highest(gift), ts.lowest(ts.narrow(legal, ~rules.point_cards)))
    )


_QUEEN = 130
_WORST = 300


def play(view: ts.View) -> ts.Card:
    if not ts.anywhere(ts.is_one_card(view.legal) == 0):
        return view.legal
    out = ts.unseen(view)
    card = moon_advice(view, out) if has_moons(view) else ts.NO_CARD
    if view.leading:
        voids = odds.voids_among_next(view, view.rules.players - 1)
        return ts.prefer(card, odds.cheapest(_lead, view, view.legal, out, voids)[0])
    can_follow = view.legal & view.suit_led != 0
    has_choice_of_points = view.legal & view.rules.heavy_cards != 0
    has_choice_of_points |= (can_follow == 0) & (view.legal & view.rules.point_cards != 0)
    spared = ts.NO_CARD
    if ts.anywhere(has_choice_of_points):
        spared = ts.only_if(_should_spare(view), view.rules.point_cards)
    if ts.anywhere(can_follow):
        card = ts.prefer(card, _follow(view, out, spared) & view.suit_led)
    if ts.anywhere(card == ts.NO_CARD):
        card = ts.prefer(card, _discard(view, out, spared))
    return card


def jacks(view: ts.View) -> ts.Cards:
    return ts.only_if(view.params.sees_bonus, view.rules.bonus_cards)


@ts.inline
def _danger_of_winning(view: ts.View, suit: ts.Cards, out: ts.Cards, seats: int, voids: int) -> int:
    """What the next seats may throw on a trick of this suit."""
    unknown = odds.chance_void(view.rules.players - 1 - voids, ts.count(out & suit))
    each: int = 10 + view.params.queen_fear * (out & view.rules.heavy_cards & ~suit != 0)
    return (each * voids + odds.weigh(each, unknown) * (seats - voids)) * (view.barred == 0)


@ts.inline
def _lead(
    view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, known_voids: ts.Cards
) -> odds.Offer:
    rules, params, others = view.rules, view.params, view.rules.players - 1
    card, voids = (
        ts.first(ts.narrow(cards, ~rules.heavy_cards & ~jacks(view))),
        ts.count(known_voids & suit),
    )
    queen = ts.first(out & suit & rules.heavy_cards)
    catchers = rules.heavy_cards | ts.above(queen)
    danger = _danger_of_winning(view, suit, out, others, voids)
    stake = params.lead_stake + danger + _QUEEN * (card & catchers != 0)
    stake += params.lead_hearts * (ts.count(out & suit & rules.point_cards) > 1)
    cost = odds.weigh(min(stake, _WORST), odds.chance_lead_wins(others - voids, card, out))
    cost += params.lead_length * ts.count(cards) - odds.weigh(
        params.lead_keep_exit, odds.height(card, out)
    )
    # A suit that nobody else holds always wins, and wins whatever they care to throw.
    cost += 2 * _WORST * (out & suit == 0)
    # Hunt the queen, but never into one's own ace.
    is_guard = view.hand & suit & catchers != 0
    hunt = ts.where(view.passed & queen != 0, params.lead_hunt_passed, params.lead_hunt) * (
        queen != 0
    )
    cost += ts.where(is_guard, params.lead_keep_guards, -hunt)
    if jacks(view) & suit:
        cost += 10 * (view.hand & suit & jacks(view) != 0) + 80 * (card & jacks(view) != 0)
        prize = ts.last(odds.masters(cards & jacks(view), out, suit))
        card, cost = ts.prefer(prize, card), ts.where(prize != 0, danger - 80, cost)
    return card, cost


def _follow(view: ts.View, out: ts.Cards, spared: ts.Cards) -> ts.Card:
    rules, params, suit, taking = view.rules, view.params, view.suit_led, ts.winners(view)
    behind, pot = rules.players - 1 - view.position, ts.points_on_table(view)
    queen = ts.only_if(behind > 0, ts.first(out & suit & rules.heavy_cards))
    clean, legal, urgent = ~rules.heavy_cards & ~ts.above(queen), view.legal, ts.NO_CARD
    if jacks(view):
        prize = ts.last(taking & jacks(view))
        keeps_prize = (pot + ts.points(view, prize) < 0) & (
            (behind == 0) | odds.is_master(prize, out)
        )
        urgent = ts.prefer(
            ts.only_if(keeps_prize, prize), ts.only_if(pot < 0, ts.last(taking & clean))
        )
        legal = ts.narrow(ts.narrow(legal, ~jacks(view)), ~ts.above(ts.first(out & jacks(view))))
    if rules.team_size > 1:  # it would rather overtake a partner than give it the queen
        is_ours = rules.side_of[max(ts.winning_seat(view), 0)] == view.side
        legal = ts.narrow(legal, ~ts.only_if(is_ours, rules.heavy_cards))
    ducks = legal & ~taking
    urgent = ts.prefer(urgent, ts.last(ducks & rules.heavy_cards & ~spared))

    # Shed a high card while that is safe, and worth more than the lead will cost.
    high, low_height = ts.last(legal & clean & taking), odds.height(ts.first(legal), out)
    gain = odds.weigh(params.shed, odds.height(high, out)) + odds.weigh(
        params.shed_unguarded, low_height
    )
    gain += params.shed_catcher * (high & ts.above(ts.first(out & rules.heavy_cards)) != 0)
    gain -= params.shed_lead_cost + params.shed_late * view.trick_number
    gain -= params.shed_with_queen * (view.hand & rules.heavy_cards != 0)
    voids = ts.count(odds.voids_among_next(view, behind) & suit)
    pays = (view.barred != 0) | (gain > _danger_of_winning(view, suit, out, behind, voids))
    shed = ts.only_if(pays & (pot <= 0), high & ~rules.point_cards)

    cards = ts.narrow(ts.narrow(legal, ~rules.heavy_cards), clean)
    may_be_beaten = (behind > 0) & (low_height < params.hope)
    forced = ts.where(may_be_beaten, ts.first(cards), ts.last(cards))
    return ts.prefer(
        ts.prefer(urgent, shed), ts.prefer(ts.last(ts.narrow(ducks, ~rules.heavy_cards)), forced)
    )


def _should_spare(view: ts.View) -> bool:
    """Whether to keep points from the trick's winner: a partner, or late in the game a side
    whose loss would end it while another leads. The points are then saved for the leader."""
    rules, own = view.rules, odds.total(view, view.side)
    brink = odds.within_reach(rules.target) - min(rules.moon_value, 1000) // 2
    best = worst = own
    for side in range(rules.sides):
        best, worst = min(best, odds.total(view, side)), max(worst, odds.total(view, side))
    can_wait = ts.count(view.hand & ts.below(ts.first(view.hand & rules.heavy_cards))) >= 2
    can_wait |= view.hand & rules.heavy_cards == 0
    aims: bool = (worst >= brink) & (best < own) & can_wait & (view.params.aims > 0)
    if rules.team_size == 1 and not ts.anywhere(aims):
        return aims
    side = rules.side_of[max(ts.winning_seat(view), 0)]
    return (side == view.side) | (aims & (odds.total(view, side) >= brink))


def _discard(view: ts.View, out: ts.Cards, spared: ts.Cards) -> ts.Card:
    legal = ts.narrow(ts.narrow(view.legal, ~jacks(view)), ~spared)
    legal = ts.narrow(legal, ~(spared & view.rules.heavy_cards))
    return ts.prefer(
        ts.highest(legal & view.rules.heavy_cards), odds.cheapest(_drop, view, legal, out, 0)[0]
    )


@ts.inline
def _drop(view: ts.View, cards: ts.Cards, out: ts.Cards, suit: ts.Cards, _: int) -> odds.Offer:
    rules, params = view.rules, view.params
    card, held, queen = ts.last(cards), view.hand & suit, ts.first(out & suit & rules.heavy_cards)
    worry = odds.height(card, out) + odds.weigh(
        params.drop_unguarded, odds.height(ts.first(held), out)
    )
    if_short = params.drop_short * (out & suit != 0) + params.drop_catcher * (
        card & ts.above(queen) != 0
    )
    worry += ts.quotient(if_short, ts.count(held)) + params.drop_hearts * (
        card & rules.point_cards != 0
    )
    worry -= params.drop_keep_guards * (card & ts.below(queen) != 0)
    worry -= params.drop_keep_own_guards * (held & rules.heavy_cards != 0)
    if jacks(view) & suit:
        worry -= 100 * (card & ts.above(ts.first(out & jacks(view))) != 0)
    return card, -worry


def pass_cards(view: ts.View) -> ts.Cards:
    kept = view.legal
    for left in range(view.count, 0, -1):
        kept ^= odds.cheapest(_give, view, kept, 0, left)[0]
    if has_moons(view) and ts.anywhere(ts.count(view.legal & HONOURS) >= 5):
        strongest = _keep_for_moon(view)
        spots = weak_spots(view, strongest, view.rules.deck & ~strongest)
        daring = view.params.moon_daring_pass
        daring += view.params.daring_for_the_game * (view.rules.moon == MOON_WIN)
        shoots = (ts.count(view.legal & HONOURS) >= 5) & (spots <= daring)
        kept = ts.where(shoots, strongest, kept)
    return view.legal ^ kept


def _keep_for_moon(view: ts.View) -> ts.Cards:
    """Low point cards go first, since each would give a point away; then the other low cards."""
    kept = view.legal
    strong = HONOURS | odds.all_masters(kept, view.rules.deck & ~kept)
    for _ in range(view.count):
        kept ^= ts.lowest(ts.narrow(kept, view.rules.point_cards & ~strong))
    return kept


@ts.inline
def _give(view: ts.View, cards: ts.Cards, _: ts.Cards, suit: ts.Cards, left: int) -> odds.Offer:
    """The top of a suit, when `left` cards are still to go."""
    rules, params = view.rules, view.params
    queen, jack = ts.first(rules.heavy_cards & suit), ts.first(jacks(view) & suit)
    card = ts.prefer(
        ts.first(cards & rules.heavy_cards), ts.last(ts.narrow(cards, ~(jack | ts.above(jack))))
    )
    if queen:  # the cards under her are guards, and stay
        worry = ts.where(card & rules.heavy_cards != 0, params.pass_queen, params.pass_catcher)
        worry -= params.pass_per_guard * ts.count(cards & ts.below(queen)) + 3000 * (
            card & ts.below(queen) != 0
        )
        if rules.narrows_passes:  # if she has to stay, so do all her guards
            worry -= 3000 * (queen & view.hand & ~view.legal != 0)
    else:
        worry = 10 * ts.rank_of(card) + params.pass_unguarded * ts.rank_of(ts.first(cards))
        worry += params.pass_void * (ts.count(cards) <= left) - params.pass_length * ts.count(cards)
        worry += params.pass_hearts * (card & rules.point_cards != 0)
        worry -= 200 * (card & (jack | ts.above(jack)) != 0)
    return card, -worry


LANES = {"play": play, "pass_cards": pass_cards}

_weight = partial(ts.Parameter, game="hearts")
PARAMETERS = {
    "moon_daring": _weight(9, -1, 60, "tenths of a lost trick that still let it go for the moon"),
    "moon_daring_pass": _weight(15, -1, 80, "the same when passing"),
    "moon_commitment": _weight(35, 0, 40, "more once it has taken the queen"),
    "moon_heart_weight": _weight(21, 10, 50, "tenths that a lost trick in hearts counts for"),
    "moon_honours": _weight(36, 10, 80, "percent of honours in a hand that may start a moon"),
    "moon_duck": _weight(2, 0, 8, "the last trick, from 0, on which a shooter leads a loser"),
    "alarm": _weight(48, 10, 150, "percent of the point cards with one side that signals a moon"),
    "alarm_queen": _weight(8, -30, 60, "what the queen adds to that"),
    "queen_fear": _weight(116, 0, 120, "the danger of a discard while the queen is out"),
    "lead_stake": _weight(4, 0, 80, "the cost of keeping the lead"),
    "lead_hearts": _weight(12, 0, 100, "the cost of winning a trick of hearts"),
    "lead_length": _weight(6, -4, 10, "the wish to lead from short suits"),
    "lead_keep_exit": _weight(7, -20, 20, "the wish to keep the lowest cards"),
    "lead_keep_guards": _weight(
        55, 15, 70, "the cost of leading a guard of the queen, king or ace"
    ),
    "lead_hunt": _weight(38, 8, 40, "the wish to hunt the queen"),
    "lead_hunt_passed": _weight(11, -10, 50, "the same after passing her"),
    "shed": _weight(35, 0, 80, "the worth of shedding a high card"),
    "shed_unguarded": _weight(11, 0, 80, "more where no low card guards it"),
    "shed_catcher": _weight(48, 0, 100, "more for a card that could catch the queen"),
    "shed_lead_cost": _weight(0, -15, 40, "the cost of the lead that this wins"),
    "shed_late": _weight(3, -2, 6, "more for each trick played"),
    "shed_with_queen": _weight(-5, -20, 30, "more while holding the queen"),
    "hope": _weight(25, 0, 120, "a card below this height may still be beaten"),
    "drop_unguarded": _weight(150, 0, 300, "discard from suits without low cards"),
    "drop_short": _weight(282, 0, 300, "discard toward a void"),
    "drop_hearts": _weight(169, -50, 200, "discard points"),
    "drop_catcher": _weight(282, 0, 1000, "discard what could catch the queen"),
    "drop_keep_guards": _weight(174, 0, 400, "keep the cards under the queen"),
    "drop_keep_own_guards": _weight(247, 0, 400, "the same under its own queen"),
    "pass_unguarded": _weight(14, 0, 25, "pass from suits without low cards"),
    "pass_void": _weight(39, 25, 120, "pass to make a void"),
    "pass_length": _weight(10, -10, 35, "keep long suits"),
    "pass_hearts": _weight(3, -60, 80, "pass hearts"),
    "pass_queen": _weight(567, 100, 700, "pass the queen"),
    "pass_catcher": _weight(549, 100, 700, "pass what could catch her"),
    "pass_per_guard": _weight(134, 20, 180, "less for each guard"),
    "aims": _weight(1, 0, 1, "late in a game, saves points for the leader", tunable=False),
    "daring_for_the_game": _weight(
        20, 0, 100, "more weak spots for a moon that wins the game", tunable=False
    ),
    "alarm_for_the_game": _weight(20, 0, 100, "and how much sooner it stops one", tunable=False),
    "sees_bonus": _weight(1, 0, 1, "plays for bonus cards", tunable=False),
}
