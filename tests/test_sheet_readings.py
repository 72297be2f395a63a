"""Worked examples of how a score sheet is read: its players, its numbers, its games and its tabs."""

import tracemalloc
import zipfile
from pathlib import Path

import openpyxl
import pytest

import tricksim
from simcore.errors import InputError
from tests.helpers import cli, write

pytestmark = pytest.mark.usefixtures("without_adapting", "short_levels")

HEARTS = "0,13,9,4 / 26,26,0,26 / 17,2,3,3"
RUMMY = "300,100 / 400,150 / 350,200 / 250,120"  # Ann reaches the target of 1200
NAMES = ["Ann", "Bo", "Cy", "Di"]


def read(text, rules="hearts", **options):
    file = text if text.endswith(".xlsx") else write("sheet.csv", text.replace(" / ", "\n"))
    return tricksim.scores(file, rules, seed=1, **options).data


def games(text, rules="hearts", **options):
    return [(n["totals"], n["winners"]) for n in read(text, rules, **options)["sheet_games"]]


def numbered(rows, first=1):
    return " / ".join(f"{n},{row}" for n, row in enumerate(rows.split(" / "), first))


def left_out(data):
    return {each["what"]: each["why"] for each in data["reading"]["left_out"]}


@pytest.mark.parametrize("name", ["Per", "Total", "Hand", "Date", "Won", "Game", "Cards", "Nil"])
def test_any_word_may_be_a_name(name):
    assert games(f"{name},Bo,Cy,Di / {HEARTS}")[0][0] == {name: 43, "Bo": 41, "Cy": 12, "Di": 33}


@pytest.mark.parametrize("heading", ["Cards", "Karten", "Hand"])
def test_a_column_that_counts_is_no_player_and_gives_the_sizes(heading):
    sizes = [4, 3, 2, 1, 2, 3, 4]
    scores = ["12,1,11", "0,13,0", "10,0,12", "1,10,0", "11,1,10", "2,11,0", "13,0,1"]
    rows = " / ".join(f"{size},{own}" for size, own in zip(sizes * 2, scores * 2, strict=True))
    data = read(f"{heading},Ann,Bo,Cy / {rows}", "oh-hell")
    assert [each["totals"] for each in data["sheet_games"]] == [{"Ann": 49, "Bo": 36, "Cy": 34}] * 2
    assert (data["unfinished"], data["rules"]["sizes"], data["rules"]["players"]) == (0, sizes, 3)


def test_columns_of_sums_and_running_totals_are_left_out():
    data = read(
        "Ann,Bo,Cy,Di,Check,So far / 0,13,9,4,26,0 / 26,26,0,26,78,26 / 17,3,3,3,26,43 / 4,0,22,0,26,47"
    )
    assert (data["reading"]["players"], data["unused_columns"]) == (NAMES, ["Check", "So far"])


def test_a_column_that_may_be_a_player_is_asked_about():
    sheet = "Ann,Bo,Minutes / 300,100,20 / 400,150,35 / 350,200,25 / 250,120,40"
    with pytest.raises(InputError, match=r"'Minutes' may be a player.*Ann,Bo,Minutes"):
        read(sheet, "mille", per_hand=True)
    assert games(sheet, "mille", players="ann, bo", per_hand=True)[0][1] == ["Ann"]


@pytest.mark.parametrize(
    "footer", [",1300,570", "Subtotal,1300,570", "Total,1300,570 / Wins,1,0 / Average,325,142.5"]
)
def test_a_row_of_sums_is_no_hand(footer):
    data = read(f"Hand,Ann,Bo / {numbered(RUMMY)} / {footer}", "mille")
    assert (data["hands"], data["problems"], data["sheet_games"][0]["winners"]) == (4, [], ["Ann"])
    assert left_out(data)["row 6"] == "it is the sum of rows above it"


def test_totals_under_every_hand_are_sums():
    rows = "300,100 / 300,100 / 400,150 / 700,250 / 350,200 / 1050,450 / 250,120 / 1300,570"
    assert games(f"Ann,Bo / {rows}", "mille", per_hand=True) == [
        ({"Ann": 1300, "Bo": 570}, ["Ann"])
    ]


def test_a_hand_that_equals_the_sum_of_two_by_chance_stays():
    assert read("Ann,Bo / 20,10 / 30,40 / 50,50 / 5,60", "mille", per_hand=True)["hands"] == 4


def test_a_sum_with_a_slip_is_a_problem_and_no_hand():
    data = read(f"Hand,Ann,Bo / {numbered(RUMMY)} / Total,1310,570", "mille", per_hand=True)
    assert (data["hands"], data["problems"][0]["row"]) == (4, 6)


@pytest.mark.parametrize("minus", ["-50", "(50)", "50-", "\N{MINUS SIGN}50"])
def test_every_spelling_of_a_negative_score(minus):
    assert games(f"Us,Them / 61,70 / {minus},81", "spades", per_hand=True)[0][0]["Us"] == 11


def test_call_break_is_written_in_tenths():
    rows = "4.1,3,2,3 / 5.1,3,-3,3 / 3,4,2.1,3 / 4,2,3.1,3 / 3,3.1,3,3"
    data = read(f"Ann,Bo,Cy,Di / {rows}", "call-break")
    assert (data["sheet_games"][0]["totals"]["Ann"], data["problems"]) == (19.2, [])


@pytest.mark.parametrize(("cell", "lead", "winners"), [("?", 0, []), ("#REF!", 5, ["Ann"])])
def test_an_unreadable_cell_leaves_a_winner_only_if_that_is_certain(cell, lead, winners):
    sheet = f"Ann,Bo / {'12,1 / ' * lead}11,{cell} / 0,0"
    options = {"per_hand": True, "players": "Ann,Bo", "set": {"max_hands": lead + 2}}
    data = read(sheet, "oh-hell", **options)
    (game,) = data["sheet_games"]
    assert (game["totals"]["Bo"], game["winners"]) == (None, winners)
    assert cell in data["problems"][0]["message"]


def test_in_hearts_the_other_scores_tell_an_unreadable_one():
    assert games("Ann,Bo,Cy,Di / 0,13,9,4 / 3,??,3,3")[0][0] == {
        "Ann": 3,
        "Bo": 30,
        "Cy": 12,
        "Di": 7,
    }


def test_the_sheet_says_who_played():
    data = read(
        "Date,Ann,Bo,Cy / 1.1.,60,20,x / 1.1.,35,80,x / 2.1.,50,45,-10 / 2.1.,15,70,30",
        "mille",
        per_hand=True,
    )
    assert [list(each["totals"]) for each in data["sheet_games"]] == [NAMES[:2], NAMES[:3]]


def test_rules_that_do_not_fit_cost_the_checks_and_the_levels_but_not_the_standings():
    hands = ["52,-10,50", "-20,51,-10", "53,-20,-10", "50,50,-30", "-10,-10,54"]  # Ann wins
    turned = [",".join(hand.split(",")[::-1]) for hand in hands]
    rows = [f"{game},{hand}" for game, own in enumerate((hands, turned, hands), 1) for hand in own]
    data = read(f"Game,Ann,Bo,Cy / {' / '.join(rows)}", "oh-hell")
    assert {each["name"]: each["wins"] for each in data["players"]} == {"Ann": 2, "Cy": 1, "Bo": 0}
    assert (data["problems"], data["levels"], data["reading"]["fits_scoring"]) == ([], [], False)
    assert (
        "do not give the sheet's scores" in cli("scores", "sheet.csv", "--rules", "oh-hell").stdout
    )


def test_running_totals_that_pass_the_target_are_one_tally_without_a_winner():
    rows = " / ".join(f"{300 * n + 40 * (n % 3)},{295 * n}" for n in range(1, 21))
    assert games(f"Ann,Bo / {rows}", "mille") == [({"Ann": 6080, "Bo": 5900}, [])]


def test_an_empty_row_that_may_or_may_not_start_a_game_is_asked_about():
    sheet = f"Ann,Bo / 20,10 /  / {RUMMY} /  / {RUMMY}"
    with pytest.raises(InputError, match="row 4 may start a game"):
        read(sheet, "mille", per_hand=True)
    assert [len(winners) for _, winners in games(sheet, "mille", per_hand=True, ends="gap")] == [
        0,
        1,
        1,
    ]
    assert len(games(sheet, "mille", per_hand=True, skip="2")) == 2


@pytest.mark.parametrize(
    "sheet",
    [
        "Ann bid,Ann won,Bo bid,Bo won / 2,2,0,1 / 1,0,2,2 / 1,1,1,0",
        "Ann,,Bo, / Bid,Tricks,Bid,Tricks / 2,2,0,1 / 1,0,2,2 / 1,1,1,0",
        "Ann,Bo / 2/2,0/1 / 1/0,2/2 / 1/1,1/0",
        "Ann,Bo / 2/2,1/0 / 0/1,2/2 / 1/1,0/1",  # the tricks come first
        "hand,player,bid,tricks / 1,Ann,2,2 / 1,Bo,0,1 / 2,Ann,1,0 / 2,Bo,2,2 / 3,Ann,1,1 / 3,Bo,1,0",
    ],
)
def test_bids_and_tricks_are_scored_by_the_rules(sheet):
    data = read(sheet, "oh-hell")
    assert data["sheet_games"][0]["totals"] == {"Ann": 12 + 0 + 11, "Bo": 1 + 12 + 0}
    assert [each["made"]["value"] for each in data["bidders"]] == pytest.approx([2 / 3, 1 / 3])


def test_spades_is_scored_with_its_nils_and_bags_once_the_partners_are_named():
    header = ",".join(f"{name} bid,{name} took" for name in NAMES)
    sheet = f"{header} / nil,0,2,4,4,5,2,4 / 3,2,1,4,3,2,1,5"
    with pytest.raises(InputError, match=r"--players .Ann & Cy,Bo & Di"):
        read(sheet, "spades")
    ((totals, _),) = games(sheet, "spades", players="Ann & Cy,Bo & Di")
    assert totals == {"Ann & Cy": 141 - 60, "Bo & Di": 44 + 27 - 100}


def test_a_bidder_who_is_always_a_trick_short_bids_too_high():
    rows = " / ".join(f"3/{2 - n % 2},{3 + n % 2}/{3 + n % 2}" for n in range(12))
    data = read(f"Ann,Bo / {rows}", "oh-hell")
    assert [(n["name"], n["leaning"]) for n in data["bidders"]] == [("Ann", "high"), ("Bo", None)]


def test_a_forfeit_is_a_win_and_no_part_of_an_edge():
    played = "Home,Away,Home,Away / A,B,510,300 / B,A,520,480 / A,B,505,100"
    data, without = read(f"{played} / A,B,0,1 / C,A,1,0", "spades"), read(played, "spades")
    found = {
        n["name"]: (n["place"], n["games"], n["wins"], n["forfeits_won"]) for n in data["players"]
    }
    assert found == {"A": (1, 3, 2, 0), "B": (2, 3, 2, 1), "C": (None, 0, 1, 1)}
    assert (data["games"], data["forfeits"], data["groups"]) == (3, 2, 1)
    assert data["players"][0]["edge"] == pytest.approx(without["players"][0]["edge"])


@pytest.mark.parametrize(
    "sheet",
    [
        "Player,1,2,3 / Ann,0,26,17 / Bo,13,26,3 / Cy,9,0,3 / Di,4,26,3",
        "Hand,Ann,Bo,Cy,Di / 3,17,3,3,3 / 2,26,26,0,26 / 1,0,13,9,4",
        "Ann,Bo,Cy,Di,,Best,Hands / 0,13,9,4,,Cy,3 / 26,26,0,26 / 17,3,3,3",
    ],
)
def test_a_table_may_lie_on_its_side_or_upside_down_or_have_notes_beside_it(sheet):
    assert games(sheet) == [({"Ann": 43, "Bo": 42, "Cy": 12, "Di": 33}, [])]


def test_games_may_stand_side_by_side():
    rows = " / ".join(f"{row},,{row}" for row in RUMMY.split(" / "))
    assert [winners for _, winners in games(f"Ann,Bo,,Bo,Ann / {rows}", "mille")] == [
        ["Ann"],
        ["Bo"],
    ]


def workbook(**tabs):
    book = openpyxl.Workbook()
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        tab.sheet_state = "hidden" if title == "Example" else "visible"
        for row in rows:
            tab.append(row)
    book.save("club.xlsx")
    return book


def test_all_visible_tabs_of_one_shape_are_read():
    header, hand = ["Hand", *NAMES], [13, 13, 0, 0]
    workbook(
        Example=[header, [1, *hand]],
        Jan=[header, [1, *hand], [2, "#REF!", 13, 0, 0]],
        Copy=[header, [1, *hand], [2, "#REF!", 13, 0, 0]],
        Feb=[["Hand", "Ann", "Bo", "Eve", "Di"], [1, *hand]],
        Table=[["Player", "Wins"], ["Ann", 1]],
    )
    data = read("club.xlsx")
    assert (data["hands"], data["reading"]["tabs"]) == (3, ["Jan", "Feb"])
    assert list(left_out(data)) == ["the tab Example", "the tab Copy", "the tab Table"]
    (problem,) = data["problems"]
    assert (problem["tab"], problem["message"]) == ("Jan", "Ann has the spreadsheet error #REF!")
    assert read("club.xlsx", tab="example")["hands"] == 1


def test_a_formula_counts_by_its_saved_result_and_is_named_without_one():
    workbook(Scores=[NAMES, [0, 13, 9, "=26-A2-B2-C2"]])
    with pytest.raises(
        InputError, match="formula in cell D2 of the tab 'Scores' has no saved result"
    ):
        read("club.xlsx")
    with zipfile.ZipFile("club.xlsx") as unsaved, zipfile.ZipFile("saved.xlsx", "w") as saved:
        for name in unsaved.namelist():
            content = unsaved.read(name).replace(b"<v></v>", b"<v />")
            saved.writestr(
                name, content.replace(b"<v />", b"<v>4</v>").replace(b"<v/>", b"<v>4</v>")
            )
    assert games("saved.xlsx")[0][0]["Di"] == 4


def test_a_stray_cell_far_away_costs_little_memory():
    book = workbook(Scores=[NAMES, [0, 13, 9, 4], [26, 26, 0, 26]])
    book["Scores"]["Z200000"] = "x"
    book.save("club.xlsx")
    read("club.xlsx")
    tracemalloc.start()
    hands, peak = read("club.xlsx")["hands"], tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (hands, peak < 40_000_000) == (2, True)


def test_the_report_shows_the_reading_and_each_game():
    sheet = write("sheet.csv", f"Hand,Ann,Bo / {numbered(RUMMY)} / ,1300,570".replace(" / ", "\n"))
    text = " ".join(cli("scores", sheet, "--rules", "mille", "--out", "club").stdout.split())
    assert "Numbers each hand's scores" in text
    assert "Left out row 6: it is the sum of rows above it" in text
    assert "1 2 to 5 Ann 1,300; Bo 570 Ann" in text
    assert "1,,2,5,4,finished,Ann,1300,True" in Path("club/sheet_games.csv").read_text("utf-8")


def test_the_tricks_tell_the_sizes_and_so_where_a_game_ends():
    game = "2/2,0/1 / 1/0,2/2 / 1/1,1/0 / 0/0,1/2 / 1/1,2/2"
    assert [winners for _, winners in games(f"Ann,Bo / {game} / {game}", "oh-hell")] == [
        ["Ann"]
    ] * 2


def test_a_word_among_the_numbers_of_the_games_starts_no_game():
    rows = [f"{game},{row}" for game in (1, 2) for row in RUMMY.split(" / ")]
    rows[1], rows[4] = rows[1].replace("1,", "n/a,", 1), rows[4].replace("2,", "oops,", 1)
    assert (
        games(f"Game,Ann,Bo / {' / '.join(rows)}", "mille")
        == [({"Ann": 1300, "Bo": 570}, ["Ann"])] * 2
    )


def test_a_date_may_change_its_spelling():
    dates = ["2026-01-02", "2.1.26", "2 Jan 2026", "46024", "2026-02-01", "2026-02-01 20:15"]
    rows = " / ".join(
        f"{date},{row}" for date, row in zip(dates, HEARTS.split(" / ") * 2, strict=True)
    )
    assert [each["hands"] for each in read(f"Date,Ann,Bo,Cy,Di / {rows}")["sheet_games"]] == [4, 2]


def test_a_note_in_the_column_of_dates_ends_no_game():
    sheet = "Date,Hand,Ann,Bo,Cy,Di / 9.1.,1,0,13,9,4 / Coffee / ,2,26,26,0,26"
    assert [each["hands"] for each in read(sheet)["sheet_games"]] == [2]


def test_a_row_of_sums_in_the_long_layout_is_no_player():
    hands = [[0, 13, 9, 4, 26], [26, 26, 0, 26, 78]]
    rows = [
        f"{hand},{name},{score}"
        for hand, scores in enumerate(hands, 1)
        for name, score in zip([*NAMES, "Total"], scores, strict=True)
    ]
    assert read(f"hand,player,score / {' / '.join(rows)}")["reading"]["players"] == NAMES


def test_a_league_may_have_a_column_for_each_partner():
    sheet = "P1,P2,Score,P3,P4,Score / Ann,Bo,510,Cy,Di,320 / Cy,Ann,400,Bo,Di,520"
    assert [winners for _, winners in games(sheet, "spades")] == [["Ann & Bo"], ["Bo & Di"]]


def test_an_absent_guest_is_not_taken_for_a_player_who_scores_nothing():
    """Three play at a time, and a zero is left empty."""
    first = "20,,6, / ,20,6, / 20,3,3, / 20,6,, / 20,,6, / 20,3,3,"
    second = "20,,,6 / ,20,,6 / 20,3,,3 / 20,6,, / 20,,,6 / 20,3,,3"
    found = games(f"Ann,Bo,Cy,Di / {first} /  / {second}")
    assert [(list(totals), winners) for totals, winners in found] == [
        (["Ann", "Bo", "Cy"], ["Cy"]),
        (["Ann", "Bo", "Di"], ["Di"]),
    ]
