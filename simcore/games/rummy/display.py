"""How people are shown the rummy: as a recorded hand, as an open table, and from one seat."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from simcore.cards.notation import RANKS, STANDARD
from simcore.cards.sets import Holding, index_of
from simcore.cards.symbols import shown_cards
from simcore.engine.notation import PERSON, Display
from simcore.engine.stepping import Stepper
from simcore.errors import InputError
from simcore.formats import Json
from simcore.games.rummy import moves
from simcore.games.rummy.notation import holding_names, move_text, ranks_in_words, read_moves
from simcore.games.rummy.reading import best_take
from simcore.games.rummy.state import TWO, RummyRules, RummyView
from simcore.games.rummy.steps import RummySteps
from simcore.results.common import Answer
from simcore.text import as_name, capitalised, counted, joined, listed


def _by_rank(names: Iterable[str]) -> list[list[str]]:
    """Return cards in groups of one rank, from the threes up, with the wild cards last."""

    def place(name: str) -> int:
        return RANKS.index(name[0]) if name[0] in RANKS[1:] else len(RANKS)

    return [list(group) for _, group in itertools.groupby(sorted(names, key=place), place)]


def _in_groups(groups: Iterable[list[str]]) -> str:
    return "   ".join(map(joined, groups))


def _pile_line(asked: Json) -> str:
    pile = f"The pile, with its top card last: {joined(asked['pile'])}." if asked["pile"] else ""
    return f"The stock has {counted(asked['stock_size'], 'card')}. {pile or 'The pile is empty.'}"


class RummyDisplay(Display):
    typing_help = (
        "Type draw or take, then any of lay 9C 9D 2H, add 9S and add 2H 9, and then discard 4C."
    )
    script = Path(__file__).with_name("card_table.js")
    step_names = ("move", "turn")

    def course(self, logged: Json, book: RummyRules) -> Json:
        """`steps` has each move's seat and turn, the cards that it picks up, and its set's rank."""
        stock = (STANDARD.of[card] for card in logged["stock"][: book.stock_size])
        pile, turn, steps = [next(stock)], 0, []
        for move in logged["moves"][: logged["move_count"]]:
            kind, seat = moves.kind_of(move), (logged["dealer"] + 1 + turn) % book.players
            step: Json = {"seat": seat, "turn": turn + 1, "gets": [], "rank": moves.rank_in(move)}
            steps.append(step)
            if kind == moves.DRAW:
                step["gets"] = [next(stock)]
            elif kind == moves.TAKE:
                step["gets"], pile = pile, []
            elif kind == moves.DISCARD:
                pile, turn = [*pile, STANDARD.of[moves.card_in(move, 0)]], turn + 1
        held = [holding_names(Holding(*holding)) for holding in logged["held"][: book.players]]
        points = {name: logged[name][: book.players] for name in ("laid_points", "held_points")}
        worth = {name: book.card_points[index_of(card)] for name, card in STANDARD.cards.items()}
        return {"steps": steps, "held": held, "card_points": worth, **points}

    def outcome(self, logged: Json, book: RummyRules, side: int) -> str:
        laid, held = logged["laid_points"][side], logged["held_points"][side]
        ending = f"still held {held}" if any(logged["held"][side]) else "went out"
        return f"laid {counted(laid, 'point')} and {ending}"

    def hand_lines(self, hand: Json, course: Json) -> Iterator[str]:
        yield f", {hand['stock'][0]} is turned up"
        for seat, cards in enumerate(hand["deal"]):
            yield f"  seat {seat}  {_in_groups(_by_rank(cards))}"
        made = zip(course["steps"], hand["moves"], strict=True)
        for turn, group in itertools.groupby(made, lambda pair: pair[0]["turn"]):
            (step, opening), *rest = group
            texts = [f"{opening} ({joined(step['gets'])})", *(text for _, text in rest)]
            yield f"  turn {turn:2}  seat {step['seat']}  {', '.join(texts)}"
        for seat, cards in enumerate(course["held"]):
            held = f"holds {joined(cards)} for {course['held_points'][seat]}"
            outcome = held if cards else "has gone out"
            yield f"  seat {seat} has laid {course['laid_points'][seat]} and {outcome}"

    def open_table(self, state: RummySteps, asked: Json) -> Iterator[str]:
        for seat, laid in enumerate(asked["sets"]):
            own = state.seats[seat]
            cards = _in_groups(_by_rank(STANDARD.listed(own.hand, own.twice)))
            yield f"{'>' if seat == state.to_move else ' '} seat {seat}  {cards}"
            if laid:
                yield f"    laid  {_in_groups(laid.values())}"
        yield _pile_line(asked)

    def arranged(self, cards: list[str]) -> list[str]:
        return [card for group in _by_rank(cards) for card in group]

    def hand_text(self, cards: list[str]) -> str:
        return _in_groups(_by_rank(cards))

    def position_text(self, asked: Json, taken: Mapping[str, list[int]], players: list[str]) -> str:
        own, pile = asked["seat"], asked["pile"]
        parts = [shown_cards(self.arranged(asked["hand"]))]
        for seat in ((own + steps) % len(players) for steps in range(len(players))):
            ranks = [ranks_in_words(RANKS.index(rank) + TWO) for rank in asked["sets"][seat]]
            facts = [counted(asked["hand_sizes"][seat], "card")] if seat != own else []
            facts += [f"sets of {listed(ranks)}"] if ranks else []
            parts += [f"{players[seat]}: {', and '.join(facts)}"] if facts else []
        parts.append(f"the pile: {shown_cards(pile)}, top last" if pile else "the pile is empty")
        parts.append(f"the stock has {counted(asked['stock_size'], 'card')}")
        return " ".join(f"{capitalised(part)}." for part in parts)

    def stage(self, view: RummyView, asked: Json) -> str:
        return f"turn {view.turn + 1}"

    def seat_facts(self, view: RummyView, asked: Json, seat: int) -> dict[str, str]:
        return {
            "Cards": str(view.hand_sizes[seat]),
            "Points laid": str(view.laid_points[seat]),
            "Total": str(view.totals[seat]),
        }

    def private_notes(self, view: RummyView, asked: Json, players: list[str]) -> Iterator[str]:
        for name, known in zip(players, asked["known"], strict=True):
            if name != PERSON and known:
                yield f"{name} still holds from the pile: {_in_groups(_by_rank(known))}"

    def table_notes(self, view: RummyView, asked: Json, players: list[str]) -> Iterator[str]:
        for name, laid in zip(players, asked["sets"], strict=True):
            if laid:
                owner = "Your" if name == PERSON else f"{name}'s"
                yield f"{owner} sets: {_in_groups(laid.values())}"
        yield from self.private_notes(view, asked, players)
        yield _pile_line(asked)

    def task(self, view: RummyView, asked: Json, players: list[str]) -> str:
        if view.has_drawn:
            return "Lay, add or discard"
        return "Draw, or take the pile" if best_take(view, view) else "Draw"

    def prompt(self, view: RummyView, asked: Json, players: list[str]) -> str:
        if view.has_drawn:
            return self.task(view, asked, players)
        take = best_take(view, view)
        return f"Draw, or {move_text(take)}" if take else "Draw (Enter does it)"

    def as_meant(self, typed: str, view: RummyView, asked: Json) -> str:
        """A bare `take` uses the dearest pair, and a bare card is a discard."""
        if as_name(typed) == "take" and (take := best_take(view, view)):
            return move_text(take)
        with contextlib.suppress(InputError):
            return f"discard {STANDARD.of[STANDARD.parse(typed)]}"
        return typed

    def narrate(
        self, before: RummyView, ask: str, move: Answer, stepper: Stepper, players: list[str]
    ) -> str:
        name, made = players[before.seat], read_moves(move)[0]
        kind, (verb, *cards) = moves.kind_of(made), move_text(made).split()
        if name == PERSON:
            if kind != moves.DRAW:
                return ""
            drawn = stepper.state.stock[before.rules.stock_size - before.stock_size]
            return f"You draw {STANDARD.of[drawn]}."
        if kind == moves.TAKE:
            pile = counted(before.pile_size, "card")
            return f"{name} takes the pile of {pile} with {joined(cards)}."
        if len(cards) == 2:
            return f"{name} adds {cards[0]} to the {ranks_in_words(moves.rank_in(made))}."
        return f"{joined([name, verb + 's', *cards])}."
