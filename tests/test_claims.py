"""Reads every kind of report on several seeds, and holds each claim to the result's JSON."""

import re

import pytest

import tricksim
from simcore.cards.symbols import by_suit, with_codes, with_symbols
from simcore.engine.family import family_of
from tests.helpers import cli, recorded, untimed, write
from tricksim._reports.kinds.moves import move_text
from tricksim._reports.outline import outline
from tricksim._reports.wording.numbers import magnitude, show
from tricksim._reports.wording.paths import without_full_paths

pytestmark = pytest.mark.usefixtures("without_adapting", "without_charts")


def value(field):
    return lambda row: row[field]["value"]


def is_clear(estimate):
    return estimate["low"] is not None and estimate["low"] > 0


def check_habits(text, tables, name, habits):
    clear = sorted((each for each in habits if is_clear(each["cost"])), key=value("cost"))[::-1]
    rows = tables.get(f"The habits that would help {name} most", [])
    assert [row[0] for row in rows] == [each["words"] for each in clear]
    assert len({each["situation"] for each in habits}) == len(habits)
    if clear:
        assert f"would help {name} most: {clear[0]['situation']}, {clear[0]['choice']}." in text
    else:
        assert f"would help {name} most" not in text


def check_rating(data, text, tables):
    (player,), kinds = data["players"], family_of(data["rules"]).notation.kinds
    kind, worst = min(player["by_kind"].items(), key=lambda each: each[1]["value"])
    claim = f"The loss is largest {kinds[kind].words}, at {magnitude(worst)}."
    assert claim in text if worst["high"] < 0 else "largest" not in text
    check_habits(text, tables, player["name"], player["habits"])


def check_duel(data, text, tables):
    names = {"a": (data["a"], data["b"]), "b": (data["b"], data["a"])}.get(data["verdict"])
    assert "{} is stronger than {}".format(*names) in text if names else "stronger than" not in text
    check_habits(text, tables, data["weaker"], data["habits"])
    for group in data["bidding"][1:]:
        sentence = re.search(r"Compared with expert, .*?\.(?!\d)", text)[0]
        if group["when"] in sentence:
            said = re.findall("too high|too low", sentence[: sentence.index(group["when"])])[-1]
            assert group["excess"]["low"] > 0 if said == "too high" else group["excess"]["high"] < 0


def check_guide(data, text, tables):
    by_words = {each["words"]: each for each in data["habits"]}
    rows = tables.get("What an ordinary player gets wrong", [])
    shown = [
        next(own for words, own in by_words.items() if row[0].startswith(words)) for row in rows
    ]
    assert shown == sorted(shown, key=value("casual_loss"), reverse=True)
    assert all(each["rate"]["value"] >= 0.75 and is_clear(each["casual_loss"]) for each in shown)
    assert all(each["reason"] and each["kind"] not in ("bid", "pass") for each in shown)
    assert shown[0]["situation"] in text if shown else "No one habit" in text
    assert ("falls behind expert" in text) == is_clear(data["cost"])


def check_review(data, text, tables):
    faults = [each for each in data["decisions"] if is_clear(each["cost"])]
    worst = max(faults, key=value("cost"))
    assert f"{move_text(worst['best'])} was better by {show(worst['cost'])}" in text
    assert f"judges seat 1 in hand 1 of game 1. Of {len(data['decisions'])} decisions, " in text
    assert f" {len(faults)} clearly cost" in text
    assert all(row[3].endswith(".") for row in tables["The costliest decisions"])


def check_advice(data, text, tables):
    finalists = [
        each for each in data["choices"] if each["samples"] == data["choices"][0]["samples"]
    ]
    assert f"Pass {move_text(max(finalists, key=value('edge'))['move'])}, for" in text


def check_run(data, text, tables):
    best = max(data["strategies"], key=value("win_rate"))
    assert text.startswith(f"{best['name']} wins {show(best['win_rate'], 'rate')}")
    assert f"queen of spades is worth {show(data['metrics']['queen_worth'], signed=True)}" in text


def check_tournament(data, text, tables):
    first = max(data["ratings"], key=value("elo"))
    assert re.match(rf"The (two )?highest ratings? (is that|are those) of {first['name']} at", text)


def check_gain(text, before, after):
    reach = max(each["high"] - each["low"] for each in (before, after))
    gain = after["value"] - before["value"]
    assert gain > reach / 2 if "clearly stronger" in text else gain < reach
    assert -gain > reach / 2 if "clearly weaker" in text else -gain < reach
    assert (
        f"took {show(before, 'rate')} of the wins before, and takes {show(after, 'rate')}" in text
    )


def check_train(data, text, tables):
    check_gain(text, data["curve"][0]["win_share"], data["curve"][-1]["win_share"])
    assert "tricksim duel out/player.npz expert:adapt=0 --rules oh-hell" in text


def check_tune(data, text, tables):
    check_gain(text, data["generations"][0]["score"], data["confirmation"]["win_share"])
    assert text.startswith("Tuning made") and data["next_command"] in text


def check_compare(data, text, tables):
    lines = outline(data).findings[:2]
    length = next(each for each in data["each"] if each["key"] == "target")["left_out"]
    assert lines[0].startswith("The game goes to 50 (target): ")
    assert f"games run {magnitude(length['hands_per_game'])} hands shorter" in lines[0]
    assert "(pass_cycle): changes nothing that you would notice" in lines[1]


def check_scores(data, text, tables):
    leader = max(data["players"], key=value("edge"))
    assert leader["name"] in text.split(" by ")[0]
    assert ("is clearly the best, by" in text) == data["is_leader_best"]


def sheet(seed):
    (game,) = recorded(
        "hearts", ["low", "heuristic", "casual", "high"], seed, games=1, seating="fixed"
    )
    rows = (",".join(map(str, hand["scores"])) for hand in game["hands"])
    return write("sheet.csv", "\n".join(["Ann,Bo,Cy,Di", *rows]))


HOUSE = {"base": "hearts", "target": 50, "pass_cycle": ["right", "left", "across", "none"]}
SHORT_GAMES = {"max_hands": 2}
# fmt: off
REPORTS = {
    check_rating: lambda seed: tricksim.rate("low", "hearts", hands=40, seed=seed),
    check_duel: lambda seed: tricksim.duel("bold", "expert", "spades-plain", hands=80, explain=True, seed=seed),
    check_guide: lambda seed: tricksim.guide("oh-hell", seed=seed),
    check_review: lambda seed: tricksim.review(recorded("hearts", "high", seed, hands=1)[0], seat=1, samples=128, seed=seed),
    check_advice: lambda seed: tricksim.advise(hand="AQ52.AK83.J4.K92", samples=64, seed=seed, **{"pass": "left"}),
    check_run: lambda seed: tricksim.run("mille", ["random", "heuristic"], games=20, seed=seed),
    check_tournament: lambda seed: tricksim.tournament(["low", "cautious", "heuristic"], games=60, seed=seed),
    check_train: lambda seed: tricksim.train("oh-hell", set=SHORT_GAMES, hands=200, out="out", force=True, seed=seed),
    check_tune: lambda seed: tricksim.tune("heuristic", against="low", only=["shed"], generations=1, games=30, seed=seed),
    check_compare: lambda seed: tricksim.compare(["hearts", HOUSE], "heuristic", each=True, games=3000, seed=seed),
    check_scores: lambda seed: tricksim.scores(sheet(seed), "hearts", seed=seed),
}
# fmt: on


@pytest.mark.slow
@pytest.mark.parametrize("check", REPORTS, ids=lambda check: check.__name__)
def test_the_claims_of_a_report_follow_from_its_figures(check, monkeypatch):
    monkeypatch.setattr("simcore.studies.strength.duel._HABIT_HANDS", 40)
    monkeypatch.setattr("simcore.studies.guides.guide._PICKING_HANDS", 60)
    monkeypatch.setattr("simcore.studies.guides.guide._MEASURING_HANDS", 150)
    for seed in (1, 2, 3):
        told = outline(data := REPORTS[check](seed).data)
        tables = {table.title.partition(" (")[0]: table.rows for table in told.tables}
        check(data, " ".join(told.findings), tables)
        if check is not check_scores:
            shown = [
                *told.findings,
                *(cell for rows in tables.values() for row in rows for cell in row),
            ]
            assert not re.search(r"\b[2-9TJQKA][SHDC]\b", " ".join(shown))


def test_a_card_that_beats_expert_is_not_called_a_loss():
    data = tricksim.guide("oh-hell", seed=1).data
    data["cost"] = {"value": -0.227, "low": -0.3, "high": -0.154}
    assert "beats expert by 0.23 ± 0.07 points a hand" in " ".join(outline(data).findings)
    assert all(
        "are trumps" in row[0] or "No trumps" in row[0]
        for table in outline(data).tables
        if table.title == "The card at work"
        for row in table.rows
    )


def test_a_duel_says_how_a_bidder_errs(monkeypatch):
    monkeypatch.setattr("simcore.studies.strength.duel._HABIT_HANDS", 100)
    write(
        "greedy.py",
        "import tricksim as ts\nFALLBACK = 'expert'\ndef bid(view):\n    return 9 if view.dealer == view.seat else ts.DEFER\n",
    )
    duel = tricksim.duel(
        "greedy.py", "expert", "spades-plain", hands=100, explain=True, seed=1, python=True
    )
    by_group = {each["when"]: each["excess"] for each in duel.data["bidding"]}
    assert (
        by_group["as the last to bid"]["low"] > 4 and by_group["as the first to bid"]["value"] == 0
    )
    assert re.search("bids too high .*as the last to bid", " ".join(str(duel).split()))


def test_cards_look_like_cards():
    assert by_suit(["2C", "4H", "KH", "TS", "QS", "AS", "LJ"]) == "little joker, ♠ A Q 10 ♥ K 4 ♣ 2"
    text = with_symbols("You hold 4H KH TS; trick 2 has TD 2D so far.")
    assert text == "You hold ♠ 10 ♥ K 4; trick 2 has 10♦ 2♦ so far."
    assert with_codes(text) == "You hold TS KH 4H; trick 2 has TD 2D so far."


def test_a_terminal_without_suits_gets_codes(monkeypatch):
    advice = tricksim.advise(hand="AQ52.AK83.J4.K92", samples=32, seed=1, **{"pass": "left"})
    assert "♠ A Q 5 2 ♥ A K 8 3" in str(advice)
    monkeypatch.setattr("sys.stdout", type("Stream", (), {"encoding": "cp1252"}))
    assert "AS QS 5S 2S AH KH 8H 3H" in str(advice).encode("cp1252").decode("cp1252")


def test_a_full_path_keeps_only_the_end_that_tells_it_apart():
    names = [
        "/home/Ann Lee/old/bot.py:risk=0",
        "/home/Ann Lee/new/bot.py:risk=0",
        r"C:\Users\ann\x.py",
    ]
    command = "tricksim duel '/home/Ann Lee/my.py' bots/b.py --rules /tmp/a/house.toml, n/a or 1/2"
    assert without_full_paths({"names": names, "command": command}) == {
        "names": ["old/bot.py:risk=0", "new/bot.py:risk=0", "x.py"],
        "command": "tricksim duel 'my.py' bots/b.py --rules house.toml, n/a or 1/2",
    }


def test_a_wish_in_minutes_is_one_in_hands_and_names_its_goal():
    words = "compare", "--vary", "target=50,100", "-p", "heuristic", "--games", 400, "--seed", 1
    done = cli(*words, "--want", "minutes=45", "--minutes-a-hand", 4)
    text = " ".join(done.stdout.split())
    assert (
        "the game goes to 100. The goal: a game of about 45 minutes, at 4 minutes a hand." in text
    )
    assert re.search(r"or about 4\d minutes", text)
    assert "such as --minutes-a-hand 4" in cli(*words, "--want", "minutes=45").stderr
    assert "takes a number" in cli(*words, "--want", "minutes=45", "--minutes-a-hand", "0").stderr


def test_a_tournament_takes_more_players_and_plays_only_their_pairs(monkeypatch):
    from simcore.studies.saving import entering

    tricksim.tournament(["low", "high", "random"], games=300, seed=1, out="out")
    played, runner = [], entering.StudyRunner

    def watched(session, study, *rest):
        played.extend(sorted(arm.strategy_names) for arm in study.experiment.arms)
        return runner(session, study, *rest)

    monkeypatch.setattr(entering, "StudyRunner", watched)
    field = ["low", "high", "random", "heuristic"]
    assert untimed(tricksim.resume("out", add="heuristic")) == untimed(
        tricksim.tournament(field, games=300, seed=1)
    )
    assert played == [["heuristic", name] for name in field[:3]]
    assert untimed(tricksim.resume("out", games=600)) == untimed(
        tricksim.tournament(field, games=600, seed=1)
    )
    assert "entered twice" in cli("resume", "out", "--add", "low").stderr
    tricksim.run(games=10, out="run")
    assert "--add is for a tournament" in cli("resume", "run", "--add", "low").stderr


def test_the_worth_of_the_queen_is_that_of_the_records():
    hands = [hand for game in recorded("mille", "heuristic", games=20) for hand in game["hands"]]
    dealt, others = (
        [
            score
            for hand in hands
            for cards, score in zip(hand["deal"], hand["scores"], strict=True)
            if ("QS" in cards) == has
        ]
        for has in (True, False)
    )
    worth = tricksim.run("mille", "heuristic", games=20, seed=1).data["metrics"]["queen_worth"]
    assert worth["value"] == pytest.approx(sum(dealt) / len(dealt) - sum(others) / len(others))
