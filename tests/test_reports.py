"""What `--out` writes, with the pages opened in a real browser."""

import csv
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import tricksim
from tests.helpers import ROOT, cli, cli_process, visit, write
from tricksim._reports.charts import _DOTS_PER_INCH as DOTS_PER_INCH
from tricksim._reports.charts import reported
from tricksim._reports.wording.numbers import show

NAMES = ["<b>x<b>", "=1+1", "$x$", "blåbær"]
STUDIES = {
    "run": (
        ["run", "spades", "-p", "heuristic", "-p", "random", "--games", 400],
        "win_rates bid_tricks card_worth halfway_lead",
    ),
    "compare": (
        [
            "compare",
            "--vary",
            "target=50,100,150",
            "--skill",
            "low,high",
            "--games",
            300,
            "-p",
            "heuristic",
        ],
        "effects curve skill distributions",
    ),
    "grid": (
        [
            "compare",
            "--vary",
            "moon=add,none",
            "--vary",
            "pass_cards=0,3",
            "--hands",
            500,
            "-p",
            "heuristic",
        ],
        "effects heat_map",
    ),
    "duel": (["duel", "heuristic", "low"], "convergence final_scores"),
    "tournament": (["tournament", "low", "high", "random", "--games", 500], "ladder pairs"),
    "tune": (
        ["tune", "heuristic", "--only", "shed", "--generations", 2, "--hands", 500],
        "progress",
    ),
}


# The words that lie on two lines, although a line has room for them. A hyphen may end a line.
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
  while (walker.nextNode()) for (const word of walker.currentNode.data.matchAll(/[^\\s\\-\\/]{1,24}/g)) {
    const range = new Range();
    range.setStart(walker.currentNode, word.index);
    range.setEnd(walker.currentNode, word.index + word[0].length);
    const tops = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
    if (tops.size > 1 && word[0].length < 24) broken.push(word[0]);
  }
  return broken;
}"""


def check_on_a_small_phone(page):
    """The answer is on the first screen, and nothing breaks or scrolls sideways."""
    size = page.viewport_size
    page.set_viewport_size({"width": 320, "height": 568})
    answer = page.locator("h1 + p").bounding_box()
    assert answer["y"] + answer["height"] <= 568
    assert page.evaluate(BROKEN_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    page.set_viewport_size(size)


def headline(data):
    """One estimate of the result, and its unit."""
    return {
        "run": lambda: (data["strategies"][0]["points_per_hand"], ""),
        "compare": lambda: (data["variants"][1]["run"]["metrics"]["hand_score_spread"], ""),
        "duel": lambda: (data["win_share"], "rate"),
        "tournament": lambda: (data["pairs"][0]["win_share"], "rate"),
        "tune": lambda: (data["confirmation"]["advantage"], ""),
    }[data["kind"]]()


@pytest.mark.parametrize("kind", STUDIES)
def test_a_saved_study(kind, browser):
    import shlex

    words, charts = STUDIES[kind]
    printed = json.loads(cli(*words, "--seed", 1, "--out", "out", "--json").stdout)
    data = json.loads(Path("out/result.json").read_text())
    assert data == printed == tricksim.load("out").data
    assert all(
        Path(f"out/{name}.{kind}").stat().st_size > 2000
        for name in charts.split()
        for kind in ("png", "svg")
    )
    assert Path("out/report.html").stat().st_size < 2_000_000
    estimate, unit = headline(data)
    for page in visit(browser, "out/report.html"):
        text = page.inner_text("main")
        assert show(estimate, unit) in text
        assert data["command"] in text
        check_on_a_small_phone(page)
    assert Path("out/answer.png").stat().st_size > 2000
    again = json.loads(cli(*shlex.split(data["command"])[1:], "--json").stdout)
    assert again | {"timing": 0} == data | {"timing": 0}


@pytest.mark.slow
def test_a_report_is_made_again_without_playing(monkeypatch):
    monkeypatch.setattr(
        "tricksim._reports.charts._DOTS_PER_INCH", DOTS_PER_INCH
    )  # as in the other process
    result = tricksim.run(players=["low", "high"], games=200, seed=1, out="out")
    page = Path("out/report.html").read_bytes()
    for made in [
        *Path("out").glob("*.csv"),
        *Path("out").glob("*.svg"),
        Path("out/report.html"),
        Path("out/checkpoint.json"),
    ]:
        made.unlink()
    assert cli_process("report", "out", env={"TRICKSIM_CACHE": "empty"}).returncode == 0
    assert (Path("out/report.html").read_bytes(), Path("empty").exists()) == (page, False)
    pd.testing.assert_frame_equal(pd.read_csv("out/strategies.csv"), result.strategies)
    assert (
        "![Win rate, with its 95% interval](win_rates.png)"
        in tricksim.report("out", "md").read_text()
    )


def test_names_stay_text(browser):
    rules = [
        write(f"{name}.toml", f'base = "hearts"\ntarget = {60 + 10 * n}')
        for n, name in enumerate(NAMES)
    ]
    bots = [shutil.copy(ROOT / "strategies/low.py", f"{name}.py") for name in NAMES]
    done = cli(
        "compare",
        *rules,
        *(word for bot in bots for word in ("-p", bot)),
        "--games",
        200,
        "--out",
        "out",
    )
    assert all(f"{name}.py" in done.stdout for name in NAMES)
    for page in visit(browser, "out/report.html"):
        assert page.locator("b").count() == 0
        assert all(f"{name}.py" in page.inner_text("main") for name in NAMES)
    assert "<!-- $x$ -->" in Path("out/distributions.svg").read_text()
    for table in Path("out").glob("*.csv"):
        cells = [cell for row in csv.reader(table.open(encoding="utf-8-sig")) for cell in row]
        assert not [cell for cell in cells if cell.startswith("=")]
    assert "'=1+1.py" in Path("out/strategies.csv").read_text("utf-8")
    assert "<b>" not in tricksim.report("out", "md").read_text("utf-8").split("To repeat it")[0]
    assert "<b>" not in tricksim.load("out")._repr_html_()


def test_the_page_warns(without_charts):
    tricksim.run("spades-solo", ["random", "low"], games=6, seed=1, out="out")
    page = Path("out/report.html").read_text()
    assert "too wide" in page
    assert "(capped)" in page


def test_what_a_starting_hand_is_worth(without_charts):
    result = tricksim.run("hearts", "random", games=300, seed=1, out="out", record="games.jsonl")
    scores = [
        hand["scores"][seat]
        for line in Path("games.jsonl").read_text().splitlines()
        for hand in json.loads(line)["hands"]
        for seat, cards in enumerate(hand["deal"])
        if "QS" in cards and sum(card[1] == "S" for card in cards) == 3
    ]
    row = result.queen_guards.set_index("guards").loc[2]
    assert (row["cases"], row["points"]) == (len(scores), pytest.approx(sum(scores) / len(scores)))
    in_lanes = tricksim.run("hearts", "random", games=300, seed=1, out="lanes")
    assert in_lanes.data["timing"]["path"] == "lanes"
    pd.testing.assert_frame_equal(in_lanes.card, result.card)


def test_results_in_python(with_one_chart):
    result = tricksim.run(players=["low", "high"], games=100, seed=1)
    assert list(result.strategies["name"]) == ["low", "high"]
    assert result.plot().axes[0].get_xlabel().startswith("Games won")
    assert "<table>" in result._repr_html_()
    result.save("out")
    assert tricksim.load("out").data == result.data
    with pytest.raises(tricksim.InputError, match="already holds"):
        result.save("out")


def test_the_table_of_hands_and_packed_records():
    tricksim.run(
        "spades",
        ["heuristic", "random"],
        games=20,
        seed=1,
        hands_table="hands.parquet",
        record="games.jsonl.gz",
    )
    table, records = pd.read_parquet("hands.parquet"), list(tricksim.replay("games.jsonl.gz"))
    assert list(table["score"]) == [
        score for r in records for hand in r["hands"] for score in hand["scores"]
    ]
    assert list(table.query("last_hand and side == 0")["strategy"]) == [
        r["players"][0] for r in records
    ]
    assert set(table.groupby(["block", "seating", "hand"])["tricks"].sum()) == {13}


@pytest.mark.parametrize(
    ("estimate", "unit", "text"),
    [
        ((11.41137, 11.4077, 11.4150), "", "11.411 ± 0.004"),
        ((1.3, 1.277, 1.323), "", "1.300 ± 0.023"),
        ((0.0, 0.0, 0.037), "rate", "0% (0 to 4)"),
        ((-0.00001, -0.5, 0.5), "", "0.0 ± 0.5"),
        ((0.25, 0.25, 0.25), "rate", "25%"),
        ((3.0, None, None), "", "3 (no interval)"),
    ],
)
def test_only_supported_digits_are_shown(estimate, unit, text):
    assert show(dict(zip(("value", "low", "high"), estimate, strict=True)), unit) == text


def printed_pages(page):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True)))


def test_a_comparison_on_a_phone_and_on_paper(browser):
    cli(
        "compare",
        "--vary",
        "moon=add,subtract,none",
        "--games",
        2000,
        "--seed",
        1,
        "--out",
        "out",
        "-p",
        "heuristic",
    )
    for page in visit(browser, "out/report.html"):
        charts = page.locator("img:not(.answer):visible").all()
        assert len(charts) == 2
        for (
            chart
        ) in charts:  # the smallest text has 8 points in a wide chart, and 9 in a narrow one
            scale = chart.evaluate("image => image.width / image.naturalWidth")
            assert scale * (9 if page.viewport_size["width"] < 500 else 8) * 4 / 3 >= 10
        text = page.inner_text("main")
        assert "A moon subtracts 26" in page.inner_text("#Rules")
        assert "Win rate" not in text
        assert "--" not in text.split("To repeat it")[0]

        page.emulate_media(media="print")
        assert page.locator(".wide thead").first.is_visible()
        assert printed_pages(page) <= 4
        page.emulate_media(media="screen")


def test_the_spades_report_leads_to_its_bids(browser):
    cli("run", "spades-plain", "--set", "nil=none", "--games", 300, "--seed", 1, "--out", "out")
    for page in visit(browser, "out/report.html"):
        assert page.locator("nav a").all_inner_texts().index("By bid") == 2
        page.click("nav a:text-is('By bid')")
        assert "made if the bidder alone takes" in page.inner_text(":target")
        findings = " ".join(page.locator(".finding").all_inner_texts())
        assert "a player who is dealt the ace of spades takes" in findings
        assert "0.00" not in findings
        whole = page.locator(".finding span[style*=nowrap]").all_inner_texts()
        assert len(whole) == findings.count("±") > 3
    assert len(tricksim.load("out").plot("suit_length").axes) == 1  # no panel for nils


def test_what_says_nothing_is_left_out():
    assert {"win_rates", "game_length"}.isdisjoint(reported(tricksim.run("oh-hell", games=8).data))
    assert "Elo" not in str(tricksim.duel("low", "high", hands=200, seed=1))
    assert "Elo" in str(tricksim.duel("low", "high", games=200, seed=1))
    one_game = str(tricksim.run(players="low", games=1, seed=1)).split("At the table")[1]
    assert "(no interval)" not in one_game
    assert "rests on too few cases" in one_game
    twin = shutil.copy(ROOT / "strategies/low.py", "twin.py")
    assert "ahead of" not in str(tricksim.tournament(["low", twin], games=100, seed=1))
    assert "ahead of high" in str(tricksim.tournament(["low", "high"], games=300, seed=1))


@pytest.mark.parametrize(
    "words",
    [["spardame"], ["spades-jjdd", "--versus", "spades-plain"], ["oh-hell"]],
    ids=lambda words: words[0],
)
def test_a_guide_is_one_printed_page_in_large_type(words, browser, without_adapting):
    assert cli("guide", *words, "--seed", 1, "--out", "out").returncode == 0
    # With so few hands little is clear, so every habit is made clear to fill the page.
    guide = tricksim.load("out")
    for habit in (each for each in guide.data["habits"] if each["picked"]):
        clear = {"value": 1.0, "low": 0.9, "high": 1.1}
        habit |= {"rate": clear, "casual_loss": clear, "gain_if_always_kept": clear}
    guide.save("full")
    for page in visit(browser, "full/report.html"):
        assert page.locator(".habits li").count() >= 3
        check_on_a_small_phone(page)
        page.emulate_media(media="print")
        sizes = "[...document.querySelectorAll('main *')].map(e => parseFloat(getComputedStyle(e).fontSize))"
        assert (printed_pages(page), min(page.evaluate(sizes)) >= 13.33) == (1, True)


def test_a_page_has_no_full_path_of_its_maker(browser, tmp_path):
    bot = shutil.copy(ROOT / "strategies/low.py", tmp_path / "mine.py")
    rules = write(tmp_path / "house.toml", 'base = "hearts"\ntarget = 60')
    cli(
        "duel",
        bot,
        "random",
        "--rules",
        rules,
        "--games",
        50,
        "--out",
        "out",
        "--record",
        "g.jsonl",
    )
    cli("replay", "g.jsonl", "--html", "table.html")
    for made in (*Path("out").glob("*.svg"), Path("out/report.html"), Path("table.html")):
        assert str(tmp_path) not in made.read_text("utf-8")
    for page in visit(browser, "out/report.html"):
        assert "tricksim duel mine.py random --rules hearts --set" in page.inner_text("pre")


def test_the_picture_to_share_has_the_answer_in_it():
    duel = tricksim.duel("heuristic", "low", games=100, seed=1)
    picture = duel.plot("answer")
    assert "heuristic is stronger than low." in picture.texts[1].get_text()
    assert len(picture.axes) == 1
