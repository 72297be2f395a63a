"""Guides, and the habits and reasons that other reports take from the same measurements."""

import functools
import re
from fractions import Fraction
from pathlib import Path

import pytest

import tricksim
from benchmarks.ratings import QUEEN_KEEPER
from simcore.cards.notation import names_in
from simcore.engine.family import GAMES, family_named
from simcore.players.asking import AskedStrategy
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import read_rules
from simcore.studies.judging.advice import recall_position
from simcore.tricks.guides import bid_terms
from tests.helpers import cli, recorded, untimed, view_in

RANKS = "23456789TJQKA"


@pytest.fixture(autouse=True)
def with_fair_samples(monkeypatch, without_adapting):
    sizes = {
        "guides.guide._CARD_HANDS": 300,
        "guides.guide._PICKING_HANDS": 60,
        "guides.guide._MEASURING_HANDS": 150,
        "strength.duel._HABIT_HANDS": 56,
        "comparing.compare._MOST_WATCHED": 300,
    }
    for name, hands in sizes.items():
        monkeypatch.setattr(f"simcore.studies.{name}", hands)
    monkeypatch.setattr("simcore.studies.guides.guide._COST_HANDS", 2000)


def printed_card(folder):
    """Return the rows of the page's table, each as counts by heading, and the card's other lines."""
    page = Path(folder, "report.html").read_text("utf-8")
    card = page.split('class="card"')[1].split("</section>")[0].replace("&#39;", "'")
    rows = [
        dict(zip(re.findall(r'"col">(.*?)<', row), re.findall(r"<td>(.*?)<", row), strict=True))
        for row in card.split('class="counts"')[1:]
    ]
    return rows, re.findall(r"<li>(.*)</li>", card)


def cards_of(hand, suits, low="2", high="A"):
    wanted = RANKS[RANKS.index(low) : RANKS.index(high) + 1]
    return [card for card in hand if card[1] in suits and card[0] in wanted]


def pass_by_hand(lines, hand):
    """Follow a printed passing card as a person would, from its words alone."""
    held = functools.partial(cards_of, hand)
    low_spades = len(held("S", high="J"))
    minor = min(filter(None, (held("C"), held("D"))), key=len, default=[])

    def unguarded(suits):
        return [card for suit in suits if not held(suit, high="5") for card in held(suit, "T")]

    meanings = {
        "The queen of spades": held("S", "Q", "Q"),
        "The ace and king of spades": held("S", "K"),
        "Your only club, or else your only diamond": minor * (len(minor) == 1),
        "All your clubs or diamonds": minor,
        "Hearts from the 10 up, if you have no heart below the 6": unguarded("H"),
        "Clubs or diamonds from the 10 up, in a suit with no card below the 6": unguarded("CD"),
        "The ace of hearts": held("H", "A"),
        "Hearts from the queen up": held("H", "Q"),
        "Hearts from the 10 up": held("H", "T"),
        "Your highest heart": held("H")[-1:],
        "Diamonds from the queen up": held("D", "Q"),
        "Clubs from the queen up": held("C", "Q"),
        "The 2 of clubs": held("C", high="2"),
        "The jack of diamonds": held("D", "J", "J"),
        "Any clubs or hearts": held("CH"),
        "Any cards but spades": held("CDH"),
        "Any other cards": hand,
        "skip the jack of diamonds": held("D", "J", "J"),
        "skip diamonds from the jack up": held("D", "J"),
        "skip spades under the queen": held("S", high="J"),
        "skip hearts under the 6": held("H", high="5"),
        "skip any suit of five or more cards": [card for card in hand if len(held(card[1])) > 4],
    }
    conditions = {
        "at most two": low_spades <= 2,
        "at most three": low_spades <= 3,
        "one or two": len(minor) <= 2,
        "one to three": len(minor) <= 3,
    }
    passed, skipped = [], []
    for line in [*lines, None]:
        cards = hand if line is None else next(c for words, c in meanings.items() if words in line)
        if line and "skip" in line:
            skipped += cards
        elif not line or all(holds for words, holds in conditions.items() if words in line):
            free = (card for card in cards if card not in passed + skipped * bool(line))
            passed += sorted(free, key=lambda c: (RANKS.index(c[0]), "CDSH".index(c[1])))[::-1]
    return sorted(passed[:3])


def in_tricks(text):
    whole, part = re.fullmatch(r"(-?\d*)([¼½¾]?)", text).groups()
    size = int(whole.lstrip("-") or 0) + Fraction(" ¼½¾".index(part or " "), 4)
    return -size if text.startswith("-") else size


def bid_by_hand(card, hand, bids, seat, bags=0):
    """Follow a printed bidding card as a person would, from its words alone."""
    (spades_row, others_row), lines = card
    held = functools.partial(cards_of, hand)
    spades, numbers = len(held("S")), [0 if b in ("nil", "blind_nil") else b for b in bids]
    made, partner = [n for n in numbers if n is not None], bids[seat - 2]
    lengths = [len(held(suit)) for suit in "CDHS"]
    limits = [RANKS.index(rank) for rank in "58J"]
    meanings = {
        **{
            f"each spade beyond {w}": max(spades - n, 0)
            for n, w in enumerate(["two", "three", "four"], 2)
        },
        **{
            f"each spade from the {rank.replace('T', '10')} up": len(held("S", rank))
            for rank in "KQJT7"
        },
        "each spade,": spades,
        "one card or none": sum(length <= 1 for length in lengths) * (spades > 2),
        "a suit is short of three": sum(max(3 - length, 0) for length in lengths) * (spades > 2),
        "in a suit of five or more": sum(len(held(n[1])) > 4 for n in held("CDH", "Q", "K")),
        "your only card in its suit": sum(len(held(n[1])) == 1 for n in held("CDH", "Q", "K")),
        "beyond three for each bidder": sum(made) - 3 * len(made),
        "average over three": sum(made) > 3 * len(made),
        "average under three": sum(made) < 3 * len(made),
        "beyond eight in all": max(sum(made) - 8, 0),
        "each trick that the others have bid": sum(made),
        "each trick that your partner has bid": numbers[seat - 2] or 0,
        "your partner has bid nil": "nil" in str(partner),
        "a rival has bid nil": "nil" in f"{bids[seat - 1]} {bids[seat - 3]}",
        "three more bags": bags + 3 >= 10,
        "each card from the jack up outside spades": len(held("CDH", "J")),
        "three cards or fewer": sum(len(held(card[1])) <= 3 for card in held("CDH", "T")),
        "each unsafe card": sum(
            RANKS.index(card[0]) > limit + 3 * max(place - 2, 0)
            for suit in "CDH"
            for place, card in enumerate(sorted(held(suit), key=lambda n: RANKS.index(n[0])))
            for limit in [limits[min(place, 2)]]
        ),
    }
    rows = ((spades_row if name[1] == "S" else others_row, name[0]) for name in hand)
    total = sum(in_tricks(row.get(rank.replace("T", "10"), row["lower"])) for row, rank in rows)
    for line in lines:
        if found := re.search(r"(add|subtract) ([\d¼½¾]+)[.,]", line, re.IGNORECASE):
            times = 1 if "round down" in line else next(n for w, n in meanings.items() if w in line)
            total += times * in_tricks(found[2]) * (-1 if found[1].lower() == "subtract" else 1)
        if "round down" in line.lower():
            tricks, total = total // 1, 0
        elif found := re.match(r"If the risk is (-?\d+) or less.*unless your partner has", line):
            return "nil" if total <= int(found[1]) and partner != "nil" else max(tricks, 1)
    return max(tricks, 1)


def written_card(rules, most_cost):
    assert cli("guide", rules, "--seed", 1, "--out", "card").returncode == 0
    guide, (table, lines) = tricksim.load("card").data, printed_card("card")
    assert (lines, len(guide["card"]) <= 12) == (guide["card"][len(table) :], True)
    assert 0 < guide["cost"]["value"] < most_cost
    assert "DEFER" not in Path("card/guide.py").read_text("utf-8")
    for habit in (each for each in guide["habits"] if each["example"]):
        assert habit["example"]["move"] != habit["example"]["other"]
        assert habit["example"]["ask"] == "play"  # so it cannot go against the card
    return table, lines


def test_the_printed_passing_card_is_what_the_program_plays():
    _, lines = written_card("spardame", 1.2)
    for record in recorded("spardame", "card/guide.py", hands=100, python=True):
        (hand,) = record["hands"]
        for cards, passed in zip(hand["deal"], hand.get("passes", ()), strict=False):
            assert pass_by_hand(lines, cards) == sorted(passed)


def test_the_printed_bidding_card_is_what_the_program_plays():
    card = written_card("spades-plain", 14)
    for record in recorded("spades-plain", "card/guide.py", hands=100, python=True):
        (hand,), seen = record["hands"], [None] * 4
        for seat in ((hand["dealer"] + turn) % 4 for turn in range(1, 5)):
            assert bid_by_hand(card, hand["deal"][seat], seen, seat) == hand["bids"][seat]
            seen[seat] = hand["bids"][seat]
    player = tricksim.player("card/guide.py", rules="spades-plain")
    for typed in (
        "J985432.AKQ2.83.-",
        "98.A42.K532.9643",
        "-.432.5432.765432",
        "AKQJT98765.-.-.432",
    ):
        hand, bids = tricksim.names(tricksim.cards(typed)).split(), [None, None, "nil", 3]
        question = {"ask": "bid", "hand": hand, "bids": bids, "seat": 0, "dealer": 1}
        assert player.move(question) == bid_by_hand(card, hand, bids, 0) != "nil"


def test_a_card_counts_both_copies_of_a_card():
    view, _ = view_in("spades-6p", hand="AAKK2.AA32.K432.5432", ask="bid")
    terms = bid_terms.first_trump, bid_terms.aces, bid_terms.trumps, bid_terms.lower_cards
    assert [term(view) for term in terms] == [2, 2, 5, 9]


def test_a_card_compiles_and_plays_as_it_does_in_plain_python(caplog):
    tricksim.guide("oh-hell", seed=1, out="card")
    compiled, plain = (
        recorded("oh-hell", "card/guide.py", games=2, python=p) for p in (False, True)
    )
    assert (compiled, "plain Python" in caplog.text) == (plain, False)


@pytest.mark.slow
def test_a_house_rule_leads_the_guide_and_the_same_rules_change_nothing():
    guide = tricksim.guide("omnibus", versus="hearts", seed=1)
    assert "the jack of diamonds" in guide.data["habit_changes"][0]["words"]
    assert "The largest change from Hearts" in str(guide)
    rules = {"base": "hearts", "pass_cards": 0}
    same = tricksim.guide(rules, versus=rules, seed=1, threads=1)
    assert (same.data["habit_changes"], same.data["card"], same.data["cost"]) == ([], [], None)
    assert untimed(same) == untimed(tricksim.guide(rules, versus=rules, seed=1, threads=2))


@pytest.mark.parametrize("game", [game for game in GAMES if family_named(game).guide])
def test_a_game_has_many_situations(game):
    habits = family_named(game).guide.habits(read_rules(game).book)
    assert len({habits.describe(n, 0)["words"] for n in range(len(habits.situations))}) >= 25
    assert all(len(n.why) == 2 for n in habits.declared if n.kind not in ("bid", "pass"))


@pytest.mark.parametrize(
    ("rules", "position", "situation", "ways"),
    [
        ("hearts", {"hand": "Q52.AK83.J4.K982"}, "two lower spades or fewer", ("QS", "-QS")),
        ("hearts", {"hand": "Q952.AK83.J4.K92"}, "only one or two clubs or", ("JD 4D", "-4D")),
        (
            "hearts",
            {"hand": "K43.AK83.J42.K9", "plays": "2C 3C AC 5C AS", "pass": "none"},
            "Ducking a trick",
            ("KS", "3S"),
        ),
        (
            "spades-plain",
            {"hand": "52.J832.964.K732"},
            "all below the 10, and up to two",
            ("nil", "-nil"),
        ),
    ],
)
def test_a_player_is_held_to_each_way(rules, position, situation, ways):
    """A move with a minus sign must not be made."""
    chosen = read_rules(rules).checked()
    state, habits = recall_position(position, chosen)[0], chosen.family.guide.habits(chosen.book)
    expert, name = AskedStrategy(read_strategy("expert"), chosen), chosen.family.notation.decisions
    split = next(
        s for s in habits.splits(state) if situation in habits.describe(s.situation, 0)["words"]
    )
    for way, wanted in enumerate(ways):
        move = habits.best_move(state, split, way, lambda each: expert.move(each)[0])
        text = str(name[state.decision].name(move, names_in(chosen.book)))
        assert habits.way_of(state, split, move) == way
        assert all((each.lstrip("-") in text) != each.startswith("-") for each in wanted.split())


def test_a_duel_and_a_rating_name_the_costly_habit():
    duel = tricksim.duel("low", "heuristic", "hearts", hands=56, explain=True, seed=1)
    assert (duel.weaker, 0 < len(duel.data["habits"]) <= 3) == ("low", True)
    (player,) = tricksim.rate(QUEEN_KEEPER, "hearts", hands=250, seed=1).data["players"]
    habits = {each["words"]: each["example"] for each in player["habits"]}
    words, example = next(iter(habits.items()))
    assert (words.startswith("When you can discard the queen"), example["best"]) == (True, "QS")


def test_a_comparison_says_how_play_has_changed():
    result = tricksim.compare(
        "hearts", "expert", vary=["points.JD=0,-10"], games=40, trainings=1, seed=1
    )
    assert "jack of diamonds" in result.data["variants"][1]["habit_changes"][0]["words"]
    assert "the players do this more often" in " ".join(str(result).split())
    assert (
        "habit_changes"
        not in tricksim.compare(vary=["moon=add,none"], games=4, players="heuristic").data[
            "variants"
        ][1]
    )


def test_advice_and_reviews_give_a_reason():
    position = {"hand": "AS 3S 4D 5D 6D 7D 8D 3H 4H 5H 6H 9C", "plays": "2C 3C 4C AC 5S KS QS"}
    text = " ".join(str(tricksim.advise(**position, samples=256, seed=1)).split())
    assert re.search(r"With A♠ you take the queen 100% of the time, and with 3♠ never\.", text)
    (record,) = recorded("hearts", "high", hands=1)
    review = tricksim.review(record, seat=0, samples=256, seed=1)
    assert review.data["decisions"][0]["chances"].keys() == {"move", "best"}
    assert " of the time, and with " in " ".join(str(review).split("\n\n")[1].split())


def test_the_text_of_advice_leaves_out_absurd_bids():
    advice = tricksim.advise(rules="spades-plain", hand="AT83.Q74.A93.652", samples=256, seed=1)
    shown = re.findall(r"^(\d+|nil) .*±", str(advice), re.MULTILINE)
    assert (len(advice.data["choices"]), "3" in shown) == (14, True)
    assert not {"nil", *map(str, range(7, 14))} & set(shown)


def test_each_names_the_one_key_that_matters(without_charts):
    house = {"base": "hearts", "target": 50, "opening_lead": "any_club", "sun": True}
    result = tricksim.compare(
        ["hearts", house], each=True, games=600, seed=1, out="out", players="heuristic"
    )
    by_key = {each["key"]: each for each in result.data["each"]}
    assert (by_key.keys(), len(result.data["variants"])) == ({*house} - {"base"}, 2)
    assert "length of a game comes from one rule: the game goes to 50" in " ".join(
        str(result).split()
    )
    alone = tricksim.compare(
        "hearts", vary=["target=100,50"], games=600, seed=1, players="heuristic"
    ).data["variants"]
    assert (
        by_key["target"]["alone"]["hands_per_game"]
        == alone[1]["difference"]["metrics"]["hands_per_game"]
    )
    assert by_key["target"]["left_out"]["hands_per_game"]["high"] < -4
    longer = tricksim.compare(["hearts", house], each=True, games=700, seed=1, players="heuristic")
    assert tricksim.resume("out", games=700).data["each"] == longer.data["each"]


def test_each_keeps_keys_together_and_finds_rules_that_work_together():
    each = tricksim.compare(
        ["spades-plain", "spades-3p"], each=True, games=4, seed=1, players="heuristic"
    ).data["each"]
    assert any({"players", "team_size"} <= set(entry["key"].split("+")) for entry in each)
    plain = {"base": "hearts", "moon": "none"}
    house = {"base": "hearts", "moon": "add", "moon_points": 100}
    result = tricksim.compare([plain, house], each=True, games=2000, seed=1, players="heuristic")
    size = next(entry for entry in result.data["each"] if entry["key"] == "moon_points")
    assert (
        size["alone"]["hands_per_game"]["value"] == 0 > size["left_out"]["hands_per_game"]["high"]
    )
    assert "The rules work together here" in " ".join(str(result).split())


def test_each_tells_a_rule_in_python_from_the_keys():
    rules = Path(tricksim.__file__).parents[1] / "examples" / "last_trick.py"
    each = tricksim.compare(
        ["hearts", rules], each=True, games=20, seed=1, python=True, players="heuristic"
    ).data["each"]
    assert {"python", "locked_leads"} <= {entry["key"] for entry in each}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("guide", "mille"), "a guide is not available for"),
        (("guide", "hearts", "--versus", "spades"), "rules of the same game"),
        (("compare", "hearts", "spades", "--each"), "of the same game"),
        (("compare", "hearts", "hearts", "--each"), "these are the same"),
        (("compare", "--vary", "moon=add,none,subtract", "--each"), "just two rule sets"),
    ],
)
def test_what_is_refused(words, message):
    done = cli(*words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
