"""Score sheets: every shape gives the same result, and mistakes are listed and left out."""

import csv
import functools
import io
import itertools
import random
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import tricksim
from benchmarks import sheets
from simcore import limits
from simcore.records.replaying import replay_file
from simcore.rules.ruleset import read_rules
from simcore.stats.table_ratings import rate_tables
from tests.helpers import PRESETS, cli, recorded, write

NAMES = ["Ann", "Bo", "Cy", "Di"]
TEAMS = ["Us", "Them"]


pytestmark = pytest.mark.usefixtures("without_adapting", "short_levels")


@functools.cache
def games_of(rules):
    """Six games, each a list of hands. The third game and the last are unfinished."""
    games = [record["hands"] for record in recorded(rules, "casual", games=6, seed=3)]
    for hands, game in zip(games, replay_file(Path("games.jsonl")), strict=True):
        for hand, course in zip(hands, game.course, strict=True):
            hand["took"] = np.bincount(np.array(course["trick_winners"]) % 2, minlength=2).tolist()
    return [hands[: 3 if number in (2, 5) else None] for number, hands in enumerate(games)]


def numbers(hands, totals):
    scores = np.array([hand["scores"] for hand in hands])
    return (scores.cumsum(axis=0) if totals else scores).tolist()


def wide(games, names, totals, parted_by):
    rows = [
        [*{"game": ["Game"], "hand": ["Date", "Hand"], "date": ["Date"]}.get(parted_by, []), *names]
    ]
    for game, hands in enumerate(games, 1):
        for hand, own in enumerate(numbers(hands, totals), 1):
            labels = {"game": [game], "hand": ["2026-01-02", hand], "date": [f"{game}.1.2026"]}
            rows.append([*labels.get(parted_by, []), *own])
        rows += {"gap": [[]], "header": [names]}.get(parted_by, [])
    return rows


def long(games, names, totals):
    rows = [
        [game, hand, name, "left", number]
        for game, hands in enumerate(games, 1)
        for hand, own in enumerate(numbers(hands, totals), 1)
        for name, number in zip(names, itertools.cycle(own))
    ]
    random.Random(1).shuffle(rows)
    return [["game_id", "hand_id", "player", "passed_to", "total_score"], *rows]


def with_bids(games, totals):
    rows = [["Game", "Us bid", "Us took", "Us", "Them bid", "Them took", "Them"]]
    for game, hands in enumerate(games, 1):
        for hand, own in zip(hands, numbers(hands, totals), strict=True):
            rows.append([game])
            for side in (0, 1):
                bid = "+".join(str(each).replace("_", " ") for each in hand["bids"][side::2])
                rows[-1] += [bid, hand["took"][side], own[side]]
    return rows


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return write("sheet.csv", text.getvalue())


def as_workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save("sheet.xlsx")
    return "sheet.xlsx"


def read(source, rules="hearts", **options):
    file = as_csv(source) if isinstance(source, list) else source
    return tricksim.scores(file, rules, seed=1, **options).data


def typed(text, rules="hearts", **options):
    return read(write("sheet.csv", text.replace(" / ", "\n")), rules, **options)


def outcome(data):
    players = [each | {"name": each["name"].lower()} for each in data["players"]]
    kept = ("games", "unfinished", "hands", "luck", "games_needed", "problems")
    metrics = {name: data["metrics"][name] for name in ("hands_per_game", "hand_score_spread")}
    return {key: data[key] for key in kept}, players, metrics


def shapes(rules, names):
    games = games_of(rules)
    for totals in (False, True):
        for parted_by in ("game", "hand", "date", "gap", "header"):
            yield f"wide {totals} {parted_by}", wide(games, names, totals, parted_by)
        yield f"long {totals}", long(games, names, totals)
        if rules == "spades-plain":
            yield f"bids {totals}", with_bids(games, totals)


@pytest.mark.parametrize(("rules", "names"), [("hearts", NAMES), ("spades-plain", TEAMS)])
def test_every_shape_and_spelling_gives_the_same_result(rules, names):
    games = games_of(rules)
    usual = read(wide(games, names, False, "game"), rules)
    assert (usual["games"], usual["unfinished"], usual["problems"]) == (6, 2, [])
    assert usual["hands"] == sum(map(len, games))
    scores = np.concatenate([numbers(hands, False) for hands in games])
    edge = (scores[:, 0] - scores[:, 1:].mean(axis=1)).mean() * read_rules(rules).book.sign
    (first,) = (each for each in usual["players"] if each["name"] == names[0])
    assert first["edge"]["value"] == pytest.approx(edge)
    assert sum(each["wins"] for each in usual["players"]) == 4
    for shape, rows in shapes(rules, names):
        loud = [[str(cell).upper() for cell in row] for row in rows]
        untidy = [["Our club, 2026"], [], *loud[:3], [], *loud[3:], [], []]
        if shape in ("wide False gap", "wide False header"):
            # An unfinished game and the next may add up to one game, and then the reader asks.
            assert outcome(read(rows, rules, ends="gap")) == outcome(usual), shape
            continue
        assert outcome(read(rows, rules)) == outcome(usual), shape
        assert outcome(read(as_csv(untidy, ";"), rules)) == outcome(usual), shape
    assert outcome(read(as_workbook([["Our club"], *rows]), rules)) == outcome(usual)


@pytest.mark.parametrize(("rules", "names"), [("hearts", NAMES), ("spades-plain", TEAMS)])
def test_the_target_parts_games_and_a_row_may_be_a_whole_game(rules, names):
    games = [hands for hands in games_of(rules) if len(hands) > 3]
    usual = read(wide(games, names, False, "game"), rules)
    for totals in (False, True):
        rows = wide(games, names, totals, "nothing")
        assert outcome(read(rows, rules)) == outcome(usual)
        spaced = [line for row in rows for line in (row, [])]
        assert outcome(read(spaced, rules)) == outcome(usual)
    finals = [numbers(hands, True)[-1] for hands in games]
    seats = ["Home", "Away"] if len(names) == 2 else ["North", "East", "South", "West"]
    league = [["Date", *seats, *seats], *(["1 May", *names, *each] for each in finals)]
    for rows in (league, [names, *finals]):
        data = read(rows, rules)
        assert (data["layout"], data["edge_per"], data["hands"]) == ("games", "game", 0)
        assert {p["name"]: p["wins"] for p in data["players"]} == {
            p["name"]: p["wins"] for p in usual["players"]
        }
        assert data["metrics"]["winning_margin"] == usual["metrics"]["winning_margin"]


def test_partners_who_each_have_a_row_make_one_team():
    data = read(long(games_of("spades-plain"), NAMES, True), "spades-plain")
    assert sorted(each["name"] for each in data["players"]) == ["Ann & Cy", "Bo & Di"]


@pytest.mark.parametrize(
    "rules",
    [
        *({"base": preset} for preset in PRESETS),
        {"base": "hearts", "moon": "choose", "sun": True, "doubler": "TC", "no_tricks_bonus": 5},
        {"base": "hearts", "exact_reset": 50, "moon_needs": "AS", "team_size": 2},
        {"base": "spades", "bag_limit": 3, "blind_six": 120, "overtrick_limit": 3, "boston": 200},
        {"base": "spades", "first_hand_bids_itself": True, "failed_nil_tricks": "contract"},
    ],
    ids=str,
)
def test_a_sheet_of_the_engines_games_has_no_problem_and_the_figures_of_their_run(rules):
    players = ["heuristic", "bold"] if read_rules(rules)["players"] == 4 else "bold"
    options = {"games": 12, "seed": 1, "seating": "fixed", "record": "games.jsonl"}
    run = tricksim.run(rules, players, **options).data
    games = [record["hands"] for record in tricksim.replay("games.jsonl")]
    names = [f"Side {letter}{letter}" for letter in "abcdef"[: len(games[0][0]["scores"])]]
    data = read(wide(games, names, False, "game"), rules)
    assert (data["problems"], data["unfinished"], data["totals"]) == ([], 0, False)
    assert {"hands_per_game", "comeback_rate", "hand_score_spread"} <= data["metrics"].keys()
    for name, estimate in data["metrics"].items():
        assert estimate["value"] == pytest.approx(run["metrics"][name]["value"]), name


def test_running_totals_follow_a_reset():
    data = typed("Ann,Bo,Cy,Di / 26,0,26,26 / 0,2,26,26", set={"resets": {50: 0}}, totals=True)
    assert (data["problems"], data["hands"], data["games"]) == ([], 2, 1)


@pytest.mark.parametrize(
    ("rules", "line", "message"),
    [
        ("hearts", "13,5,5,2", "add up to 25, but a hand has 26"),
        ("hearts", "7,7,6,6", "no hand gives"),  # somebody has the queen
        ("hearts", "26,0,0,0", "no hand gives"),  # that is a moon
        ("hearts", "13,x,5,8", "Bo has 'x'"),
        ("omnibus", "13,5,5,3", "add up to 26, but a hand has 16"),
    ],
)
def test_a_hand_that_cannot_be_is_listed_and_left_out(rules, line, message):
    sound = "3,13,0,0 / 3,0,13,0" if rules == "omnibus" else "13,13,,- / 26,26,0,26"
    first, last = sound.split(" / ")
    data = typed(f"Title / Ann,Bo,Cy,Di / {first} / {line} / {last}", rules)
    (problem,) = data["problems"]
    assert (problem["rows"], problem["game"], problem["hand"], data["hands"]) == ([4], 1, 2, 3)
    assert message in problem["message"]
    assert data["players"] == typed(f"Ann,Bo,Cy,Di / {sound}", rules)["players"]


def test_bids_are_checked_and_counted():
    header = "Us,,,Them,, / bid,took,score,bid,took,score"
    data = typed(
        f"{header} / 4,6,42,8,7,-80 / 5,7,52,5,7,52 / 5,7,62,5,6,51 / 3+nil,4,131,9,9,90",
        "spades-plain",
    )
    assert {each["row"]: each["message"] for each in data["problems"]} == {
        4: "the tricks add up to 14, but the hand has 13 cards",
        5: "a bid of 5 with 7 tricks cannot score 62",
    }
    figures = (data["metrics"][name]["value"] for name in ("set_rate", "bags_per_hand"))
    assert (*figures, data["metrics"]["tricks_bid_per_hand"]["value"]) == (0.25, 1.5, 12)


def test_a_missing_row_spoils_two_running_totals_and_a_double_row_none():
    rows = long(games_of("hearts"), NAMES, True)
    (place,) = (n for n, row in enumerate(rows) if row[:3] == [1, 2, "Bo"])
    messages = [each["message"] for each in read(rows[:place] + rows[place + 1 :])["problems"]]
    assert sorted(messages) == [
        "a total of the hand before is unknown",
        "this hand has no row for Bo",
    ]
    twice = read([*rows, rows[place]])
    (problem,) = twice["problems"]
    assert (problem["row"], problem["message"]) == (len(rows) + 1, "Bo has this hand already")
    assert twice["players"] == read(rows)["players"]


def test_sums_and_other_columns_are_passed_over():
    games = games_of("hearts")[:2]
    usual, rows = read(wide(games, NAMES, False, "game")), [["Beers", "Place", *NAMES]]
    for hands in games:
        rows += [[n % 3 + 1, "home", *own] for n, own in enumerate(numbers(hands, False))]
        rows.append([2, "home", *numbers(hands, True)[-1]])
    data = read(rows)
    assert (outcome(data), data["unused_columns"]) == (outcome(usual), ["Beers", "Place"])


def test_a_club_sheet_has_a_column_for_every_member():
    data = typed("Game,Ann,Bo,Cy,Di,Ed / 1,13,13,,0, / 1,0,20,3,3, / 2,,1,2,3,20 / 2,,0,26,26,26")
    assert {each["name"]: each["games"] for each in data["players"]} == {
        "Ann": 1,
        **dict.fromkeys(["Bo", "Cy", "Di"], 2),
        "Ed": 1,
    }
    assert data["problems"] == []


def test_an_edge_allows_for_who_met_whom():
    """A beats B by 10 and B beats C by 10, so A is 20 above C although they never met."""
    results = np.array([[9, 0], [11, 0], [12, 0], [8, 0]], float)
    ratings = rate_tables(3, np.array([[0, 1], [0, 1], [1, 2], [1, 2]]), results)
    assert [ratings.edge(player)["value"] for player in range(3)] == [15, 0, -15]
    assert [ratings.is_clear(player) for player in range(3)] == [True, False, False]


def test_luck_is_the_chance_of_the_paired_t_test():
    from scipy import stats

    results = np.random.default_rng(1).normal([1, 0], 3, (20, 2))
    ratings, test = rate_tables(2, np.tile([0, 1], (20, 1)), results), stats.ttest_rel(*results.T)
    assert ratings.luck == pytest.approx(test.pvalue)
    assert ratings.edge(0)["low"] == pytest.approx(test.confidence_interval().low)


def test_equals_are_seldom_told_apart_and_an_expert_is_found():
    """The benchmark in small."""
    assert sheets.share_found("hearts", ["heuristic"] * 4, games=3, sheets=150) <= 0.05
    assert sheets.share_found("hearts", ["expert", *["casual"] * 3], games=30, sheets=10) >= 0.8


def test_a_bad_evening_is_not_taken_for_a_bad_player():
    """Ann loses 3 a hand on one evening and gains 1 on two others. That is the t test of those."""
    from scipy import stats

    noise = np.tile([0.5, -0.5], 30)
    results = np.column_stack([np.repeat([-3.0, 1.0, 1.0], 20) + noise, np.zeros(60)])
    ratings = rate_tables(2, [[0, 1]] * 60, results, [np.repeat([0, 1, 2], 20)])
    test = stats.ttest_1samp([-3, 1, 1], 0)
    assert ratings.luck == pytest.approx(test.pvalue)
    assert ratings.edge(0)["low"] == pytest.approx(test.confidence_interval().low)
    assert sheets.share_unlucky(evenings=3, sheets=60) <= 0.15


def test_a_long_sheet_fits_its_own_level_alone(monkeypatch):
    monkeypatch.setattr("simcore.studies.judging.levels._TABLE_GAMES", 400)
    games = [record["hands"] for record in recorded("hearts", "novice", games=150, seed=5)]
    levels = read(wide(games, NAMES, False, "game"))["levels"]
    assert {each["name"]: each["fits"] for each in levels} == {
        "novice": True,
        "casual": False,
        "expert": False,
    }


def test_the_report_keeps_names_as_text():
    names = ["<b>Ann</b>", "=1+1", "$Cy$", "Di\x1b[31m"]
    done = cli("scores", as_csv(wide(games_of("hearts"), names, True, "hand")), "--out", "club")
    page = Path("club/report.html").read_text("utf-8")
    assert (done.returncode, "\x1b" in done.stdout) == (0, False)
    assert ("<b>Ann" in page, "&lt;b&gt;Ann" in page, page.count('id="Chart')) == (False, True, 2)
    assert "\n'=1+1," in Path("club/players.csv").read_text("utf-8")
    assert tricksim.load("club").players.shape[0] == 4


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        ("", (), "it has no scores"),
        ("Ann,Bo,Cy,Di", (), "it has no scores"),
        ("13,13,0,0", (), "it has no header"),
        ("Ann / 13 / 4", (), "needs the scores of two players"),
        ("Ann,,Cy,Di / 13,13,0,0 / 0,20,3,3 / 1,0,25,0 / 4,9,0,13 / 0,22,4,0", (), "has no name"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--players", "Ann,Bob"), "unknown player 'Bob'"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--players", "Ann,ann"), "two or more different names"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--ends", "soon"), "choose from number, sizes"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--skip", "2-1"), "as in 5,9-12"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--skip", "7"), "names no row"),
        ("Ann,Bo,Ann,Di / 13,13,0,0", (), "two columns are called 'Ann'"),
        ('Ann,Bo,Cy,Di / "13,13,0,0', (), "quotation mark"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--layout", "long"), "needs a column `player`"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--layout", "bids"), "needs a game with bids"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--layout", "tall"), "unknown layout"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--totals", "--per-hand"), "give one of them"),
        ("Ann,Bo,Cy,Di / 13,13,0,0", ("--tab", "2026"), "--tab is for a workbook"),
        (
            "Ann,Bo / 50,60 / 90,100",
            ("--rules", "mille"),
            "running totals (--totals: 1 game, ending Ann 90, Bo 100)",
        ),
    ],
)
def test_a_sheet_that_cannot_be_read_says_why(text, words, message):
    done = cli("scores", write("sheet.csv", text.replace(" / ", "\n")), *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_a_sheet_that_is_too_large_or_no_workbook_is_refused():
    write("rows.csv", "Ann,Bo,Cy,Di\n" + "13,13,0,0\n" * (limits.SHEET_ROWS + 1))
    write("bytes.csv", "x" * (limits.SHEET_BYTES + 1))
    for name in ("rows.csv", "bytes.csv"):
        assert "a score sheet has at most 250,000 rows" in cli("scores", name).stderr
    with zipfile.ZipFile("other.xlsx", "w") as archive:
        archive.writestr("notes.txt", "no workbook")
    for name in (write("text.xlsx", "Ann,Bo"), "other.xlsx"):
        assert "is not an .xlsx workbook" in cli("scores", name).stderr
