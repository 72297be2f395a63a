"""Repeats a position in one line, so that whoever typed it can see a slip."""

from collections.abc import Iterator, Sequence
from typing import Any

from simcore.cards.notation import SUIT_LETTERS, SUIT_WORDS, names_in
from simcore.engine.state import seat_after
from simcore.formats import Json
from simcore.text import capitalised, counted, joined, listed
from simcore.tricks import codes
from simcore.tricks.hand.dealing import pass_name
from simcore.tricks.notation.decisions import bid_name, trumps_name
from simcore.tricks.view import TrickView, points_in


def in_one_line(view: TrickView, decision: int, given: Json) -> str:
    """Of the earlier tricks in a position from memory, it repeats only what was `given`."""
    parts = [*_standing(view, given), *_bids(view), *_hand(view, decision)]
    if view.untold_plays:
        parts += _earlier_tricks(view, given)
    return capitalised("; ".join(parts)) + "."


def _from_own_side(view: TrickView, by_side: Sequence[object]) -> str:
    own, *others = (by_side[seat_after(view.side, n, len(by_side))] for n in range(len(by_side)))
    if len(others) == 1:
        return f"you {own}, they {others[0]}"
    return f"you {own}, the others from your left {listed([str(n) for n in others])}"


def _standing(view: TrickView, given: Json) -> Iterator[str]:
    sides = range(view.rules.sides)
    if not any(given.get(name) for name in ("totals", "bags", "sets")):
        return
    totals = [str(view.totals[side]) for side in sides]
    for noun, counts in (("bag", view.bags), ("set", view.sets)):
        for side in sides if any(counts[side] for side in sides) else ():
            count = (
                counted(counts[side], noun) if side == view.side or noun == "set" else counts[side]
            )
            totals[side] += f" {'and' if 'with' in totals[side] else 'with'} {count}"
    yield _from_own_side(view, totals)


def _bids(view: TrickView) -> Iterator[str]:
    rules, groups = view.rules, dict[str, list[str]]()
    for seat in (seat_after(view.seat, steps, rules.players) for steps in range(rules.players)):
        if view.bids[seat] != codes.NO_BID:
            bid = str(bid_name(view.bids[seat] or view.estimates[seat])).replace("_", " ")
            partner = "your partner" if rules.team_size == 2 else "your partners"
            ours = "you" if seat == view.seat else partner
            groups.setdefault(ours if rules.side_of[seat] == view.side else "", []).append(bid)
    rivals = groups.pop("", [])
    if rivals:
        groups["the rivals from your left" if rivals[1:] else "a rival"] = rivals
    if groups:
        yield ", ".join(f"{who} bid {listed(bids)}" for who, bids in groups.items())


def _hand(view: TrickView, decision: int) -> Iterator[str]:
    names, rules = names_in(view.rules), view.rules
    if view.trumps != rules.trumps:
        yield f"{SUIT_WORDS[trumps_name(view.trumps)]} are trumps"
    if view.hand:
        yield f"you hold {joined(names.listed(view.hand, view.twice))}"
    if decision == codes.PASS and view.pass_way:
        yield f"the pass is {pass_name(view.pass_way, rules.players)}"
    if decision == codes.PLAY:
        places = range(view.play_count - view.position, view.play_count)
        cards = joined(names.of[view.plays[place]] for place in places)
        number = f"trick {view.trick_number + 1}"
        yield f"{number} has {cards} so far" if cards else f"you lead to {number}"


def _earlier_tricks(view: TrickView, given: Json) -> Iterator[str]:
    rules, names = view.rules, names_in(view.rules)
    seats = [seat_after(view.seat, steps, rules.players) for steps in range(rules.players)]
    for name, words in (("unseen", "the others hold {}"), ("gone", "gone: {}")):
        if cards := names.parse_all(given.get(name) or []):
            yield words.format(joined(map(names.of.__getitem__, sorted(cards))))
    for seat in seats if given.get("void") else ():
        if suits := [SUIT_WORDS[n] for n, suit in SUIT_LETTERS.items() if suit & view.voids[seat]]:
            yield f"seat {seat} has no {listed(suits, 'or')}"
    by_seat: dict[str, Any] = {
        "tricks": [view.tricks[seat] for seat in seats],
        "points": [
            points_in(rules, view.taken[n]) + points_in(rules, view.taken_twice[n]) for n in seats
        ],
    }
    for name in filter(given.get, by_seat):
        yield f"{name} taken, from you to the left: {listed(list(map(str, by_seat[name])))}"
    yield "the rest of the earlier tricks is sampled"
