"""What `--out` writes, with the pages opened in a real browser."""

import csv
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import tricksim
from reports import advice
from reports.numbers import show
from tests.helpers import ROOT, cli, cli_process, recorded, write

NAMES = ["<b>x<b>", "=1+1", "$x$", "blåbær"]
STUDIES = {
    "run": (
        ["run", "spades", "-p", "heuristic", "-p", "random", "--games", 400],
        "win_rates bid_tricks card_worth halfway_lead",
    ),
    "compare": (
        ["compare", "--vary", "target=50,100,150", "--skill", "low,high", "--games", 300],
        "effects curve skill distributions",
    ),
    "grid": (
        ["compare", "--vary", "moon=add,none", "--vary", "pass_cards=0,3", "--hands", 500],
        "effects heat_map",
    ),
    "duel": (["duel", "heuristic", "low"], "convergence final_scores"),
    "tournament": (["tournament", "low", "high", "random", "--games", 500], "ladder pairs"),
    "tune": (
        ["tune", "heuristic", "--only", "shed", "--generations", 2, "--hands", 500],
        "progress",
    ),
}


@pytest.fixture(scope="module")
def browser():
    program = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if not program:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking"]
        )


def visit(browser, path):
    """Yields the page at desktop and at phone width, and then checks that all was quiet."""
    for width in (1280, 360):
        page, trouble = browser.new_page(viewport={"width": width, "height": 800}), []
        page.on("console", lambda message, found=trouble: found.append(message.text))
        page.on("pageerror", lambda error, found=trouble: found.append(str(error)))
        page.on(
            "request",
            lambda r, found=trouble: r.url.startswith(("file:", "data:")) or found.append(r.url),
        )
        page.goto(Path(path).absolute().as_uri())
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert not trouble
        page.close()


def headline(data):
    """One estimate of the result, and its unit."""
    return {
        "run": lambda: (data["strategies"][0]["points_per_hand"], ""),
        "compare": lambda: (data["variants"][1]["run"]["metrics"]["hand_score_spread"], ""),
        "duel": lambda: (data["win_share"], "rate"),
        "tournament": lambda: (data["pairs"][0]["win_share"], "rate"),
        "tune": lambda: (data["confirmation"]["win_share"], "rate"),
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
    again = json.loads(cli(*shlex.split(data["command"])[1:], "--json").stdout)
    assert again | {"timing": 0} == data | {"timing": 0}


def test_a_report_is_made_again_without_playing():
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


def test_the_page_warns():
    tricksim.run("spades-solo", ["random", "low"], games=6, seed=1, out="out")
    page = Path("out/report.html").read_text()
    assert "too wide" in page
    assert "(capped)" in page


def test_what_a_starting_hand_is_worth():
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


def test_results_in_python():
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


@pytest.mark.parametrize("rules", ["spardame", "spades-6p", "spades-2p"])
def test_the_card_table(rules, browser):
    record = recorded(rules, "heuristic", games=1)[0]
    record["players"][0] = "</script><b>x</b>"
    assert (
        cli("replay", write("game.jsonl", json.dumps(record)), "--html", "table.html").returncode
        == 0
    )
    first = record["hands"][0]
    for page in visit(browser, "table.html"):
        assert page.locator(".seat .card").count() == len(first["plays"])
        page.click("#next")
        page.keyboard.press("ArrowRight")
        assert page.inner_text("#trick .card")[0] == first["plays"][0].replace("T", "1")[0]
        page.keyboard.press("ArrowDown")
        assert re.search("takes it|held over", page.inner_text("#status"))
        page.keyboard.press("End")
        assert ", ".join(map(str, first["scores"])) in page.inner_text("#status")
        assert page.locator(".card").count() == page.locator("b").count() == 0
        page.keyboard.press("PageDown")
        assert page.input_value("#hand") == "1"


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


def test_a_review_on_the_card_table(browser):
    (record,) = recorded("spardame", "random", hands=1)
    review = tricksim.review(record, seat=0, samples=128, seed=1, html="review.html")
    played = [each for each in advice.costly(review.data) if each["ask"] == "play"][-1]
    for page in visit(browser, "review.html"):
        page.click(f"#verdicts button:has-text('played {played['move']}')")
        assert f"where {played['best']} was better" in page.inner_text("#verdict")
        assert page.inner_text(".better")[0] == played["best"].replace("T", "1")[0]
        trick, felt = (page.locator(name).bounding_box() for name in ("#trick", "#felt"))
        for start, size in (("x", "width"), ("y", "height")):
            middle = (trick[start] + trick[size] / 2 - felt[start]) / felt[size]
            assert middle == pytest.approx(0.5, abs=0.1)
