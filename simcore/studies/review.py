"""What did each decision of a recorded game cost, going by what its seat could know?"""

from collections.abc import Container, Iterator

from simcore.cards.notation import names_in
from simcore.cards.streams import derive_seed
from simcore.formats import Json
from simcore.games.catalog import DECISIONS
from simcore.games.layouts import State
from simcore.records.following import follow, start_of
from simcore.records.model import Record
from simcore.stats import intervals
from simcore.studies.rating import Rater, Trials, legal_moves

SAMPLES = 1000


def decisions_in(
    record: Record, seats: Container[int], hands: Container[int]
) -> Iterator[tuple[State, int]]:
    """Each state in which one of the seats had a choice, and its move. Hands count from 1."""
    stepper = start_of(record)
    for moves in follow(record, stepper):
        state = stepper.state
        is_wanted = state.to_move in seats and state.table.hand_number + 1 in hands
        # A pass of both copies of a card is no move that can be rated.
        if is_wanted and len(legal := legal_moves(state)) > 1 and moves[0] in legal:
            yield state, moves[0]


def judge(rater: Rater, state: State, move: int, samples: int, seed: int) -> Json:
    """The best move is picked on some deals and its gain is measured on others, since the pick
    would flatter it. A move that gave up points for a better chance to win is not faulted."""
    table, decision, names = state.table, DECISIONS[state.decision], names_in(rater.rules.book)
    place = table.hand_number, state.to_move, state.decision, table.play_count, table.pass_offset
    stand_ins = legal_moves(state)
    moves, own = list(dict.fromkeys(stand_ins.values())), stand_ins[move]
    race, fresh = (Trials(rater, state, derive_seed(seed, f"{part} {place}")) for part in "ab")
    best = race.race(moves, samples // 2, "lead")[0] if len(moves) > 1 else own
    cost = win_cost = intervals.exactly(0.0)
    if best != own:
        fresh.extend([own, best], samples)
        costs = fresh.behind(own, best, "lead"), fresh.behind(own, best, "wins")
        plays_for_the_game = table.rules.max_hands > 1 and (costs[1]["high"] or 0) < 0
        if plays_for_the_game:
            best = own
        else:
            cost, win_cost = costs
    return {
        "hand": table.hand_number + 1,
        "seat": state.to_move,
        "ask": decision.ask,
        "cards_played": table.play_count,
        "move": decision.name(move, names),
        "best": decision.name(move if best == own else best, names),
        "cost": cost,
        "win_cost": win_cost,
    }
