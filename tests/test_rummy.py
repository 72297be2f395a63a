"""The rummy: worked examples of each rule, the referee, the kit, and what a seat may know."""

import copy
import io
import json
import random
from collections import Counter

import pytest

import tricksim
from simcore.cards.notation import STANDARD
from simcore.cards.sets import each
from tests.helpers import ROOT, cli, recorded, write
from tests.referee import RANKS, FoulError
from tests.referee_rummy import Hand, Referee
from tricksim import rummy

QUEEN = "queen-of-spades"
EXAMPLE = ROOT / "examples/eager_rummy.py"


def typed(first, second, stock, moves, base=QUEEN, **keys):
    """Return a record of one hand that seat 0 begins. The stock goes on with the other cards."""
    rules = {"base": base, "hand_size": len(first.split())} | keys
    deck = [r + s for r in RANKS for s in "CDHS"] + ["LJ", "BJ"] * tricksim.rules(rules)["jokers"]
    rest = Counter(deck * 2) - Counter(f"{first} {second} {stock}".split())
    hand = {"dealer": 1, "deal": [first, second], "stock": [*stock.split(), *rest.elements()]}
    return {"rules": rules, "hands": [hand | {"moves": moves.split(", ")}]}


def replayed(record):
    (game,) = tricksim.replay(write("game.jsonl", json.dumps(record)))
    Referee(game["rules"]).judge(game | {"winners": None})
    return game["hands"][0]


FIVES = "5C 5C 5D 5D 5H 5H 5S 5S"
TWOS = FIVES.replace("5", "2")
RIVAL = "3C 4C 6C 7C 8C 9C TC AC"  # 6 * 5 + 10 + 20, or with an ace of 15


@pytest.mark.parametrize(
    ("record", "scores"),
    [
        (typed("9C 9D 2H", "QS LJ AH", "4C KD", "draw, lay 9C 9D 2H, discard KD"), [30, -170]),
        (typed("9C 9D 2H", "3C TD 2C", "4C 9S", "draw, lay 9C 9D 2H, add 9S"), [35, -35]),
        (typed("QS QS BJ", "3C 4C 5C", "QH", "take QS QS, add BJ Q"), [260, -15]),
        (typed("2C 2C 2S", "3C 4C 5C", "4C 2H", "draw, lay 2C 2C 2S, add 2H 2"), [80, -15]),
        (typed("KC LJ BJ", "3C 4C 5C", "4C 7H", "draw, lay KC LJ BJ, discard 7H"), [110, -15]),
        (typed(FIVES, RIVAL, "KC KD", f"draw, lay {FIVES}, discard KD"), [40, -60]),
        (typed(FIVES, RIVAL, "KC KD", f"draw, lay {FIVES}, discard KD", "mille"), [160, -55]),
        (typed(TWOS, RIVAL, "KC KD", f"draw, lay {TWOS}, discard KD", "mille"), [640, -55]),
        (typed(FIVES, RIVAL, "KC 2D", f"draw, lay {FIVES} 2D", "mille"), [60, -55]),
        (
            typed("JD JC JH", "AC 3C 4C", "KC KD", "draw, lay JD JC JH, discard KD", "mille"),
            [140, -25],
        ),
        (
            typed(FIVES, RIVAL, "KC KD", f"draw, lay {FIVES}, discard KD", "mille", going_out=7),
            [167, -55],
        ),
        (
            typed(
                "QS QH QC", "3C 4C 5C", "KC KD", "draw, lay QS QH QC, discard KD", points={"Q": 1}
            ),
            [102, -15],
        ),
    ],
)
def test_the_scores_of_worked_examples(record, scores):
    assert replayed(record)["scores"] == scores


def test_a_take_brings_the_whole_pile_and_goes_on_a_set_that_is_there():
    moves = "draw, lay 7C 7D 7H, discard KC, draw, discard 7S, take 7C 7D, lay KC KH KS, discard 4H"
    record = typed("7C 7D 7H 7C 7D KH KS", "7S 3C 3D 4C 4D 5C 5D", "4H KC 6C", moves)
    game = tricksim.Game.from_record(record, moves=6)
    view = game.view()
    assert tricksim.names(view.known[0].cards) == "KC 4H"
    assert (view.pile_size, view.hand_sizes[0], view.laid_points[0]) == (0, 4, 30)
    assert replayed(record)["scores"] == [60, -35]


def test_the_hand_ends_when_a_turn_would_begin_with_an_empty_stock():
    game = tricksim.Game(QUEEN, set={"hand_size": 53, "max_hands": 1}, seed=1)
    assert game.view().stock_size == 1
    game.apply("draw")
    game.apply(next(move for move in game.legal if move.startswith("lay")))
    assert not game.is_over
    game.apply(game.legal[-1])
    assert game.is_over
    Referee(game.record()["rules"]).judge(game.record())


def test_a_tie_plays_another_hand():
    rules = write("level.py", f"RULES = {{'base': '{QUEEN}'}}\n"
                  "def score(table, side, points):\n    return 1200 + side * table.hand_number\n")  # fmt: skip
    (record,) = recorded(rules, "heuristic", games=1)
    assert (record["totals"], record["winners"]) == ([2400, 2401], [1])


@pytest.mark.parametrize(
    ("top", "moves", "message"),
    [
        ("7S", "take 7C 2H", "move 1 (take 7C 2H): seat 0 needs two cards of the rank of 7S"),
        ("8S", "take 7C 7D", "move 1 (take 7C 7D): seat 0 needs two cards of the rank of 8S"),
        ("2S", "take 2H 2C", "move 1 (take 2H 2C): seat 0 cannot take the pile, since its top"),
        ("7S", "take 7C 7C", "move 1 (take 7C 7C): seat 0 does not hold 7C twice"),
        ("7S", "draw, take 7C 7D", "move 2 (take 7C 7D): seat 0 has drawn already"),
        ("7S", "discard 7C", "move 1 (discard 7C): seat 0 must first draw"),
        ("7S", "draw, discard AS", "move 2 (discard AS): seat 0 does not hold AS"),
        ("7S", "draw, lay 7C 7D 9C", "move 2 (lay 7C 7D 9C): seat 0 may put only sevens and wild"),
        ("7S", "draw, lay 7C 7D 7H 9C", "move 2 (lay 7C 7D 7H 9C): seat 0 may put only sevens"),
        ("7S", "draw, lay 2H 2C LJ", "move 2 (lay 2H 2C LJ): seat 0 needs a card that is not wild"),
        (
            "7S",
            "draw, lay 7C 7D 2H, lay 7H 2C LJ",
            "move 3 (lay 7H 2C LJ): seat 0 has a set of sevens",
        ),
        ("7S", "draw, add 9C", "move 2 (add 9C): seat 0 has no set of nines"),
        ("7S", "draw, lay 2H 2C 2D, add LJ 2", "move 3 (add LJ 2): seat 0 may add only twos"),
        (
            "7S",
            "draw, lay 7C 7D 7H, discard 9C, draw, add 7H",
            "move 5 (add 7H): seat 1 has no set",
        ),
        ("7S", "draw, discard 9C", "move 3: the moves stop here"),
        (
            "7S",
            "draw, lay 7C 7D 7H 2H 2C 2D LJ, discard 9C, draw",
            "move 4 (draw): the hand was already over",
        ),
    ],
)
def test_an_illegal_move_is_refused_with_its_hand_and_move(top, moves, message):
    record = typed("7C 7D 7H 2H 2C LJ 9C", "7H 3C 4C 5C 6C 8C TC", f"{top} 2D", moves)
    done = cli("replay", write("game.jsonl", json.dumps(record)))
    assert done.returncode == 1
    assert f"line 1, hand 1, {message}" in done.stderr


OUT = typed("TC TD 2H", "QS LJ AH", "4C TS", "draw, lay TC TD 2H, add TS")


def with_hand(**changes):
    return OUT | {"hands": [OUT["hands"][0] | changes]}


@pytest.mark.parametrize(
    "moves",
    [
        ["Draw", "LAY 10♣, 10♦, 2♥", " add 10s "],
        "draw, lay TC TD 2H, add TS",
        "draw\nlay 2H TD TC; add TS ten",
        ["draw", "lay 2H TC TD", "add TS 10"],
    ],
)
def test_moves_as_people_type_them(moves):
    assert replayed(with_hand(moves=moves)) == replayed(OUT)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (
            {"moves": ["draw", "lay TC TD"]},
            "hand 1: moves: move 2: 'lay TC TD' is not a move; a set",
        ),
        ({"moves": ["draw", "add 2H"]}, "for a wild card the set's rank too"),
        ({"moves": ["drew"]}, "did you mean 'draw'"),
        ({"moves": [3]}, "a move is a text"),
        ({"stock": OUT["hands"][0]["stock"][1:]}, "every card that is not dealt; add 4C"),
        ({"stock": [*OUT["hands"][0]["stock"], "4C"]}, "4C appears 3 times"),
        ({"deal": ["TC TD", "QS LJ AH 2H"]}, "seat 0 is dealt 2 cards, not 3"),
    ],
)
def test_a_bad_record_names_its_fault(changes, message):
    done = cli("replay", write("game.jsonl", json.dumps(with_hand(**changes))))
    assert done.returncode and message in done.stderr


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("hand_size=54", "3 to 53"),
        ("players=5", "2 to 4"),
        ("points.X=3", "neither a rank nor a card"),
        ("points={10 = 1, T = 2}", "T is given twice"),
    ],
)
def test_bad_rules_are_refused(setting, message):
    done = cli("rules", QUEEN, "--set", setting)
    assert done.returncode == 2 and message in done.stderr


def test_the_deal_must_leave_a_stock():
    assert tricksim.rules("mille", {"players": 3, "hand_size": 34})["hand_size"] == 34
    with pytest.raises(tricksim.InputError, match="hand_size is at most 34"):
        tricksim.rules("mille", {"players": 3, "hand_size": 35})


def test_points_are_named_by_rank_card_or_joker():
    points = tricksim.rules("rummy", {"points": {"10": 7, "q♠": 9, "Joker": 1, "aces": 3}})[
        "points"
    ]
    assert [points[name] for name in ("T", "QS", "LJ", "BJ", "A", "K")] == [7, 9, 1, 1, 3, 10]


@pytest.mark.parametrize("players", ["random", "heuristic", "casual:adapt=0", EXAMPLE])
@pytest.mark.parametrize(
    "rules",
    [
        {"base": QUEEN},
        {"base": "mille", "going_out": 25},
        {"base": "mille", "players": 3, "hand_size": 32, "jokers": True},
        {"base": QUEEN, "players": 4, "hand_size": 3, "points": {"3": 0, "7D": 70}, "tie": "share"},
    ],
    ids=str,
)
def test_the_referee_agrees(rules, players):
    rules = rules | {"max_hands": 5}
    result = tricksim.run(rules, players, games=12, seed=3, record="games.jsonl")
    events = Counter()
    for record in tricksim.replay("games.jsonl"):
        Referee(record["rules"], events).judge(record)
    assert events["takes"] > 0
    assert {name: result.data["counts"][name] for name in events} == events


def test_the_referee_can_object():
    (record,) = recorded(QUEEN, games=1)
    record["hands"][0]["moves"][0] = "discard 4C"
    with pytest.raises(FoulError):
        Referee(record["rules"]).judge(record)


def positions(rules, players, seed):
    """Yield a game before each move of its first hand, with the referee's hand beside it."""
    record = recorded(rules, players, seed=seed, hands=1)[0]
    (played,), game = record["hands"], tricksim.Game.from_record(record, moves=0)
    hand = Hand(played["dealer"], played["deal"], played["stock"])
    for move in played["moves"]:
        yield game, hand
        game.apply(move)
        hand.make(move)


@pytest.mark.parametrize("seed", range(6))
def test_the_legal_moves_are_the_referees(seed):
    rules = {"base": QUEEN, "hand_size": (15, 40)[seed % 2]}
    for game, hand in positions(rules, ["random", "heuristic"], seed):
        assert Counter(map(hand.parse, game.legal)) == Counter(hand.legal())


def test_no_other_number_is_a_legal_move():
    chance = random.Random(1)
    for game, _ in positions(QUEEN, "random", 1):
        view, legal = game.view(), set(game.legal)
        move = rummy.random_move(view)
        for number in (*(move ^ 1 << bit for bit in range(63)), chance.getrandbits(25), -move):
            assert not rummy.is_legal(view, number) or rummy.move_text(number) in legal
        assert not any(rummy.is_legal(view, card) for card in each(view.hand))
        assert not rummy.is_legal(view, rummy.discard(view.hand | tricksim.ACES))


@pytest.mark.parametrize("seed", range(3))
def test_the_view_tells_the_truth(seed):
    for game, hand in positions({"base": QUEEN, "players": 3}, "heuristic", seed):
        view, hidden = game.view(), Counter(hand.stock)
        assert [tricksim.names(card) for card in view.pile[: view.pile_size]] == hand.pile
        assert (view.stock_size, view.hand_sizes[:3]) == (len(hand.stock), [*map(len, hand.held)])
        for seat, held in enumerate(hand.held):
            known = Counter(STANDARD.listed(view.known[seat].cards, view.known[seat].twice))
            assert known <= Counter(held)
            hidden += Counter(held) - known if seat != view.seat else Counter()
        assert {n: rummy.unseen_copies(view, c) for n, c in STANDARD.cards.items()} == {
            name: hidden[name] for name in STANDARD.cards
        }


def test_the_kit_in_a_worked_position():
    moves = "draw, lay QS QH QC, lay 9C 9D LJ, lay 4H 2C 2D, discard KC"
    record = typed("QS QH QC 9C 9D 4H LJ 2C 2D", "3C 3D 5C 6C 7C 8C TC JC AC", "QD KC", moves)
    start, drawn, laid = (tricksim.Game.from_record(record, moves=n).view() for n in (0, 1, 2))
    assert rummy.move_text(rummy.best_take(start)) == "take QC QS"
    assert rummy.best_lay(start, 9) == rummy.best_take(drawn) == rummy.NO_MOVE
    assert rummy.move_text(rummy.best_lay(drawn, 9)) == "lay 9C 9D LJ"
    assert rummy.best_lay(drawn, 2) == rummy.best_wild_add(drawn) == rummy.NO_MOVE
    assert rummy.move_text(rummy.best_wild_add(laid)) == "add LJ Q"
    assert (rummy.wilds_short(start), rummy.wilds_short(drawn)) == (-2, 0)
    assert rummy.points(drawn, drawn.hand & tricksim.QUEENS) == 120
    assert tricksim.names(rummy.dearest(drawn, drawn.hand)) == "QS"
    assert rummy.points(drawn, rummy.cheapest(drawn, drawn.hand)) == 5
    # Nine of the 97 unseen cards are the rival's, and four queens are among those 97.
    share = 9 / 97
    expected = 1 - (1 - share) ** 4 - 4 * share * (1 - share) ** 3
    assert rummy.chance_of_pair(drawn, 1, 12) == pytest.approx(expected)


@pytest.mark.parametrize("spec", ["random", "heuristic", "casual:adapt=0", EXAMPLE])
def test_no_strategy_sees_the_stock_or_a_hidden_card(spec):
    chance, swaps = random.Random(1), 0
    for game, _ in positions(QUEEN, "heuristic", 4):
        game.move_of(spec)  # so that the copy shares the seated strategy
        twin = copy.copy(game)
        state = twin._state
        rival, drawn = state.seats[1 - game.to_move], 78 - state.table.stock_size
        stock = chance.sample(state.stock[drawn:78], 78 - drawn)
        for card in each(rival.hand & ~rival.twice & ~state.table.known[rival.seat].cards):
            place = chance.randrange(len(stock))
            if not stock[place] & rival.hand:
                rival.hand, stock[place], swaps = rival.hand ^ card | stock[place], card, swaps + 1
        state.stock[drawn:78] = stock
        assert bytes(twin.view()) == bytes(game.view())
        assert twin.move_of(spec) == game.move_of(spec)
    assert swaps > 100


def test_a_new_hand_shows_nothing_of_the_last():
    """In duplicate play, the last hand may have been this very deal."""
    seen = []

    def move(view):
        if not view.move_count:
            seen.append((any(view.moves), any(view.pile[1:]), tricksim.count(view.shown.cards)))
        return tricksim.DEFER

    tricksim.run(QUEEN, move, games=3, seed=1, threads=1)
    assert len(seen) > 6 and set(seen) == {(False, False, 1)}


def test_the_example_is_compiled_and_plays_as_in_plain_python(caplog):
    compiled = recorded("mille", EXAMPLE, games=3)
    assert "plain Python" not in caplog.text
    assert compiled == recorded("mille", EXAMPLE, games=3, python=True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", QUEEN, "-p", "low"], "low does not play Rummy"),
        (["run", QUEEN, "-p", ROOT / "examples/void_hunter.py"], "has no function move(view)"),
        (["run", "hearts", "-p", EXAMPLE], "does not play Hearts"),
        (["play", QUEEN, "-p", "high"], "high does not play Rummy"),
        (["run", QUEEN, "--decisions-table", "d.parquet"], "--decisions-table is not available"),
        (["run", QUEEN, "--hands", 9, "--give", "0:QS"], "cards cannot be given"),
        (["compare", QUEEN, "hearts", "--hands-table", "h.parquet"], "different columns"),
    ],
)
def test_what_it_does_not_support_says_so_in_one_line(words, message):
    done = cli(*words)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert message in done.stderr


def test_a_strategy_that_returns_a_card_is_told_what_is_legal():
    bot = write(
        "bot.py", "import tricksim as ts\ndef move(view):\n    return ts.first(view.hand)\n"
    )
    done = cli("run", QUEEN, "-p", bot, "--seed", 1)
    assert "which is not legal" in done.stderr and "legal: draw" in done.stderr


def test_the_table_of_hands_agrees_with_the_scores():
    import pandas as pd

    tricksim.run(QUEEN, "heuristic", games=20, seed=1, hands_table="hands.parquet")
    hands = pd.read_parquet("hands.parquet")
    assert (hands.score == hands.laid - hands.held).all()
    assert (hands.went_out == (hands.held == 0)).all() and hands.went_out.any()


def test_a_person_sees_their_own_draw_and_may_type_a_bare_card(monkeypatch, capsys):
    (record,) = recorded(QUEEN, "heuristic", seed=1, games=1)
    first = record["hands"][0]
    seat, drawn = 1 - first["dealer"], first["stock"][1]
    monkeypatch.setattr(
        "sys.stdin", io.StringIO(f"hint\ndraw\nadd {drawn} 9\n{drawn.lower()}\nquit\n")
    )
    tricksim.play(QUEEN, "heuristic", seat=seat, seed=1)
    told = capsys.readouterr().out
    assert "the best chance to win the game" in told and "Not that: " in told
    assert f"is taken as discard {drawn}" in told
    assert told.count("You draw ") == 1 and "North " in told
