"""What reports say, and that their numbers are those of the JSON."""

import json
import re
from pathlib import Path

import pytest

import tricksim as ts
from simcore.engine.family import GAMES, family_named
from simcore.keys import Choice, Number, Switch
from simcore.rules.printing import clauses
from simcore.studies.comparing.wants import Judge
from tests.helpers import ROOT, cli, cli_json, recorded, untimed, write
from tricksim._reports import charts
from tricksim._reports.outline import outline
from tricksim._reports.wording.names import variant_names
from tricksim._reports.wording.numbers import rounded_pair

pytestmark = pytest.mark.usefixtures("without_adapting")

WISH = {"hands_per_game": 8, "skill": "max"}
GRID = {"target": [50, 60, 75, 100], "moon": ["add", "subtract"]}
STUDIES = {
    "moons": {"vary": "moon=add,subtract,none"},
    "grid": {"vary": ["target=50,75,100", "moon=add,subtract"]},
    "presets": {"rules": ["spades", "spades-plain"]},
    "slight": {"rules": ["hearts", "spardame"], "games": 20_000},
    "nothing": {"rules": {"base": "hearts", "moon": "none"}, "vary": "sun=no,yes"},
    "new": {"vary": "sun=no,yes"},
    "python": {"rules": ROOT / "examples/last_trick.py", "vary": "penalty=0,5,10"},
    "skill": {"vary": "target=25,200", "skill": "heuristic,cautious", "games": 600},
    "mixed": {"vary": "target=25,200", "players": ["heuristic:shed=1", "cautious"]},
    "levels": {"vary": "moon=add,subtract", "levels": True, "games": 300},
    "hands": {"vary": "pass_cards=3,0", "hands": 20_000, "games": None},
    "want": {"vary": GRID, "want": WISH, "games": 800},
}
# Each kind of clause, and the figure that its numbers must come from.
CLAUSES = {
    r"games last": "hands_per_game",
    r"halfway leader loses": "comeback_rate",
    r"of games end close": "close_rate",
    r"shoots the moon": "moon_rate",
    r"takes every trick": "sun_rate",
    r"contracts are set": "set_rate",
    r"bids are nil": "nil_rate",
    r"bids are blind nil": "blind_nil_rate",
    r"has .* bag penalties": "bag_penalties_per_game",
    r"of the wins": "win_share",
    r"wins against": "skill",
    r"of its games": "win_rate",
}
_results = {}


def compared(name):
    if name not in _results:
        usual = {"games": 4000, "seed": 1, "players": "heuristic"}
        _results[name] = ts.compare(**usual | STUDIES[name])
    return _results[name]


def estimates(data, name):
    """Every estimate of that name, wherever it stands."""
    if isinstance(data, dict):
        own = [data[name]] if isinstance(data.get(name), dict) else []
        return own + [
            each
            for key, part in data.items()
            if key != "difference"
            for each in estimates(part, name)
        ]
    return (
        [each for part in data for each in estimates(part, name)] if isinstance(data, list) else []
    )


def is_rounded(text, value):
    number, scale = text.rstrip("%"), 100 if text.endswith("%") else 1
    return value is not None and abs(float(number) - value * scale) <= 0.501 * 10 ** -len(
        number.partition(".")[2]
    )


@pytest.mark.parametrize("name", STUDIES)
def test_every_number_in_a_finding_is_in_the_json(name):
    data = json.loads(compared(name).to_json())
    text, checked = " ".join(outline(data).findings), 0
    names = [clause for each in variant_names(data) for clause in each.clauses]
    for words in [*sorted(names, key=len, reverse=True), "800 fresh", "shed 1"]:
        text = text.replace(words, "X")
    text = re.sub(r" ± [\d.]*\d(%?)", r"\1", text)
    for sentence in re.split(r"(?<=\.) ", text):
        figures = [
            figure
            for pattern, figure in CLAUSES.items()
            if re.search(pattern, sentence, re.IGNORECASE)
        ]
        values = [each.get("value") for figure in figures for each in estimates(data, figure)]
        for number in (
            re.findall(r"\d+(?:\.\d+)?%?", sentence) if "What differs" not in sentence else ()
        ):
            assert any(is_rounded(number, value) for value in values), (number, sentence)
            checked += 1
    assert checked or name == "nothing"


@pytest.mark.parametrize("name", STUDIES)
def test_the_scorecard_is_the_json_and_no_setting_is_shown_before_the_method(name, without_charts):
    result = compared(name)
    (card,) = (
        each for each in outline(result.data).scorecards if each.title.startswith("Scorecard")
    )
    column = card.header.index("Hands with a moon" if name == "hands" else "Hands a game")
    for row, variant in zip(card.rows, result.data["variants"], strict=False):
        estimate = variant["run"]["metrics"]["moon_rate" if name == "hands" else "hands_per_game"]
        assert is_rounded(row[column], estimate["value"])
        assert estimate["high"] - estimate["value"] <= float(card.rows[-1][column][2:])
    titles = [
        sheet.title for sheet in (*outline(result.data).scorecards, *outline(result.data).tables)
    ]
    assert len(set(titles)) == len(titles)
    Path("result.json").write_text(result.to_json())
    assert "=" not in ts.report("result.json", "md").read_text().split("## Method")[0]
    assert "=" not in str(result)


def test_the_moon_in_words():
    add, subtract, none = (
        each["run"]["metrics"]["hands_per_game"]["value"]
        for each in compared("moons").data["variants"]
    )
    first, second = outline(compared("moons").data).findings
    assert first.startswith(
        f"When a moon subtracts 26, games last about {subtract:.1f} hands, against {add:.1f} when a moon adds 26."
    )
    assert second.startswith(f"When there is no moon, games last about {none:.1f} hands")
    assert "shoots" not in second  # that follows from the rule


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("slight", "feels much as it does in Hearts. The clear changes are too small to notice"),
        ("nothing", "very same games when taking every trick doubles a moon"),
        ("new", "With this rule, someone takes every trick in about"),
        ("python", "When the last trick costs 5, games last"),
        ("presets", "blind nil exchanges no card and only a side 100 behind may bid blind"),
        ("mixed", "(shed 1) wins about"),
        ("grid", "when the game goes to 100 and a moon subtracts 26, but only"),
    ],
)
def test_a_finding(name, words):
    assert words in " ".join(outline(compared(name).data).findings)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("skill", "Skill counts for more when the game goes to 200"),
        ("levels", "among casual players"),
    ],
)
def test_what_was_asked_for_is_a_headline(name, words):
    found = outline(compared(name).data)
    assert words in " ".join(found.findings[: found.headline_count])


@pytest.mark.parametrize("game", GAMES)
def test_every_value_of_every_key_has_words_of_its_own(game):
    rules = ts.rules(game)
    del rules["base"]
    for name, key in family_named(game).rule_keys.items():
        values = {
            Switch: [True, False],
            Choice: list(getattr(key.kind, "options", ())),
            Number: [2, *["none"] * getattr(key.kind, "optional", 0)],
        }.get(type(key.kind), [rules[name]])
        if name not in ("game", "players", "team_size", "points"):
            said = [clauses(rules | {name: value}, [name], {})[0] for value in values]
            assert len(set(said)) == len(said)
            assert not re.search(r"[_={}\[\]]|\bnone\b", " ".join(said)), said


@pytest.mark.parametrize(
    ("vary", "labels"),
    [
        (
            "points.jd=0,-10",
            ["The jack of diamonds is worth 0", "The jack of diamonds is worth -10"],
        ),
        (
            "pass_cycle=left,[left,none]",
            ["The pass always goes left", "The pass goes left and nowhere"],
        ),
        (
            "No-Pass=none,[QS,AS]",
            [
                "Any card may be passed",
                "The queen of spades and the ace of spades may not be passed",
            ],
        ),
        ("pass_cards=1,1", ["Players pass 1 card", "Players pass 1 card (2)"]),
    ],
)
def test_variants_in_words(vary, labels):
    assert [each.label for each in variant_names(ts.compare(vary=vary, games=2).data)] == labels


def test_a_rule_files_title(without_charts):
    write("c.toml", 'title = "Grandma\'s <rules>"\nbase = "hearts"\ntarget = 50')
    result = ts.compare(["hearts", "c.toml"], games=50, seed=1, out="out")
    assert outline(result.data).title == "Hearts or Grandma's <rules>?"
    assert outline(ts.resume("out", games=60).data).title == outline(result.data).title
    write("again.toml", cli("rules", "c.toml").stdout)
    assert ts.rules("again.toml") == ts.rules("c.toml")
    assert outline(ts.run("c.toml", games=1).data).title == "Grandma's <rules>"
    assert (
        "line 1: title must be a text"
        in cli("rules", write("bad.toml", 'title = [1]\nbase = "hearts"')).stderr
    )


def test_close_finishes_and_the_first_dealers_wins_are_counted():
    records = recorded("hearts", games=300)
    metrics = ts.run("hearts", "random", games=300, seed=1).data["metrics"]
    margins = [sorted(each["totals"])[1] - min(each["totals"]) for each in records]
    assert metrics["close_rate"]["value"] == sum(margin <= 5 for margin in margins) / 300
    wins = sum(
        (each["hands"][0]["dealer"] in each["winners"]) / len(each["winners"]) for each in records
    )
    assert metrics["first_dealer_win_rate"]["value"] == pytest.approx(wins / 300)


@pytest.mark.parametrize(
    ("pair", "unit", "texts"),
    [
        ((12.697, 10.388), "", ("12.7", "10.4")),
        ((0.431, 0.428), "rate", ("43.1%", "42.8%")),
        ((0.0, 0.064), "rate", ("0%", "6.4%")),
    ],
)
def test_two_values_show_their_difference(pair, unit, texts):
    assert rounded_pair(*pair, unit) == texts


def test_broken_rules_get_a_warning():
    assert re.search(
        "Blind nil nearly always pays.*one card.*blind_exchange to 1",
        cli("run", "spades", "--games", 500).stderr,
    )
    dealer = "RULES = {'base': 'hearts'}\ndef score(table, side, points):\n    return points + "
    write("seat.py", dealer + "40 * (table.hand_number == 0 and side != table.dealer)")
    assert re.search(
        r"the first dealer wins \d+% of games, where 25%",
        cli("run", "seat.py", "--games", 500, "--python").stderr,
    )
    write(
        "lead.py",
        dealer
        + "90 * (table.totals[side] + 25 < min([table.totals[n] for n in range(4) if n != side]))",
    )
    assert (
        "bigger lead wins less often" in cli("run", "lead.py", "--games", 2000, "--python").stderr
    )


@pytest.mark.parametrize(
    "rules", ["spardame", "omnibus", "black-maria", "spades-plain", "call-break"]
)
def test_sound_rules_get_no_warning(rules):
    assert outline(ts.run(rules, games=3000, seed=1).data).warnings == []


def test_no_chart_has_one_even_bar_or_many_histograms_in_one():
    alone = ts.run(games=20, seed=1)
    assert "win_rates" not in charts.reported(alone.data)
    assert alone.plot("win_rates").axes
    assert len(compared("grid").plot("distributions").axes) == 12
    for name in ("want", "levels"):
        assert all(draw().axes for draw in charts.reported(compared(name).data).values())


def test_want_ranks_drops_and_confirms():
    data = compared("want").data
    pick, *others = data["ranking"]
    assert (pick["label"], pick["meets"], pick["games"]) == ("target=75 moon=add", True, 800)
    assert sum(each["games"] == 100 for each in others) >= 3
    assert all(each["dropped"] for each in others if each["games"] < 800)
    alone = ts.run(set=pick["label"].split(), games=800, seed=1).data["metrics"]
    assert pick["figures"]["hands_per_game"] == alone["hands_per_game"]
    confirmation = data["confirmation"]
    fresh = ts.run(set=pick["label"].split(), games=800, seed=confirmation["seed"]).data["metrics"]
    assert (
        confirmation["figures"]["hands_per_game"]
        == fresh["hands_per_game"]
        != alone["hands_per_game"]
    )
    assert list(compared("want").ranking["rank"]) == list(range(1, 9))


def test_want_is_repeated_and_resumed(without_charts, monkeypatch):
    import shlex

    from simcore.studies.comparing.selection import Selection

    whole = compared("want")
    assert untimed(cli_json(*shlex.split(whole.command)[1:], "--threads", 1)) == untimed(whole)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def interrupt(study, resources):
            if study.stage == "confirming":
                resources.interrupted.set()

        patch.setattr(Selection, "prepare", interrupt)
        ts.compare(**STUDIES["want"], players="heuristic", seed=1, out="out")
    assert "not confirmed yet" in str(ts.load("out"))
    assert untimed(ts.resume("out")) == untimed(whole)


def test_a_number_that_is_met_leaves_the_choice_to_the_extremes():
    wants = [{"figure": "a", "goal": 8, "tolerance": 0.8}, {"figure": "b", "goal": "min"}]
    figures = [
        {
            name: {"value": value, "low": value - 0.1, "high": value + 0.1}
            for name, value in zip("ab", pair, strict=True)
        }
        for pair in ((8, 5), (8.6, 3), (9.5, 1), (20, 0), (8.9, 2))
    ]
    judge = Judge.of(wants, figures)
    assert sorted(range(5), key=lambda n: judge.shortfall(figures[n])) == [1, 0, 4, 2, 3]
    assert judge.hopeful(dict(enumerate(figures))) == [0, 1, 4]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--want", "hands_per_gam=8"], "did you mean 'hands_per_game'"),
        (["--want", "moon_rate=5"], "a share such as 0.3 or 30%"),
        (["--want", "skill"], "takes a key and a value"),
        (["--want", "skill=max", "--want", "skill=min"], "twice"),
        (["--want", "hands_per_game=8", "--hands", "100"], "unknown figure to want"),
        (["--want", "skill=max", "--levels"], "cannot go with --levels"),
    ],
)
def test_a_wish_that_cannot_be_read(words, message):
    done = cli("compare", "--vary", "moon=add,none", *words, "-p", "heuristic")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
