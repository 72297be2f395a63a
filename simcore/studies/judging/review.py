"""What did each decision of a recorded game cost?"""

from collections.abc import Container, Iterator, Mapping, Sequence

from simcore.cards.notation import names_in
from simcore.cards.streams import derive_seed
from simcore.engine.state import State
from simcore.players.networks import Adapter
from simcore.players.specs import Strategy
from simcore.records.following import Record, single_moves, start_of
from simcore.results.common import stamp
from simcore.results.judging import Outlooks, ReviewedDecision, ReviewResult
from simcore.stats import intervals
from simcore.studies.judging.play_outs import Rater, Trials, read_players
from simcore.studies.judging.regret import costliest_first

REVIEW_SAMPLES = 1000


def decisions_in(
    record: Record, seats: Container[int], hands: Container[int]
) -> Iterator[tuple[State, int]]:
    """Yield each state in which one of the seats had a choice, and its move. Hands count from 1."""
    positions = record.rules.family.positions
    for state, move in single_moves(record, start_of(record)):
        is_wanted = state.to_move in seats and state.table.hand_number + 1 in hands
        # A pass of both copies of a card is no move that can be rated.
        if is_wanted and len(legal := positions.moves(state)) > 1 and move in legal:
            yield state, move


def judge(rater: Rater, state: State, move: int, samples: int, seed: int) -> ReviewedDecision:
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
    outlooks: Outlooks = {"chances": {}}
    if best != own:
        fresh.extend([own, best], samples)
        costs = fresh.behind(own, best, "lead"), fresh.behind(own, best, "wins")
        plays_for_the_game = table.rules.max_hands > 1 and (costs[1]["high"] or 0) < 0
        if plays_for_the_game:
            best = own
        else:
            cost, win_cost = costs
            outlooks = fresh.outlooks({"move": own, "best": best})
    judged: ReviewedDecision = {
        "hand": table.hand_number + 1,
        "seat": state.to_move,
        "ask": decision.ask,
        "cards_played": in_hand[0],
        "move": decision.name(move, names),
        "best": decision.name(move if best == own else best, names),
        "cost": cost,
        "win_cost": win_cost,
        **outlooks,
    }
    if (made := rater.positions.moves_made(state)) is not None:
        judged["moves_made"] = made
    return judged


def review_games(
    games: Mapping[int, Record],
    seats: Sequence[int],
    hands: Sequence[int],
    others: Strategy,
    samples: int,
    seed: int,
    adapter: Adapter,
) -> ReviewResult:
    """Judge these seats' decisions in these hands. The games go by their numbers in their file."""
    rules = next(iter(games.values())).rules
    rater = Rater(rules, *read_players(others), adapter)
    decisions: list[ReviewedDecision] = []
    total = sum(1 for record in games.values() for _ in decisions_in(record, seats, hands))
    for number, record in games.items():
        for state, move in decisions_in(record, seats, hands):
            adapter.show(f"reviewing game {number}", len(decisions) / total)
            decisions.append({"game": number, **judge(rater, state, move, samples, seed)})
            if names := record.names_of_seats:
                decisions[-1]["seat_names"] = names
    result: ReviewResult = {
        **stamp("review", seed),
        **rules.description(),
        "others": others.name,
        "samples": samples,
        "games": list(games),
        "seats": list(seats),
        "hands": list(hands),
        "decisions": costliest_first(decisions),
    }
    names, *of_later_games = (record.names_of_seats for record in games.values())
    if names and all(each == names for each in of_later_games):
        result["seat_names"] = names
    return result
