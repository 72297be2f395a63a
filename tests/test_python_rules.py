"""Rule files in Python: that they hold everywhere, and how they fail."""

import json
import shlex
from pathlib import Path

import pytest

import tricksim
from benchmarks.twins import TWINS
from simcore.records.replaying import replay_file
from simcore.rules.ruleset import read_rules
from tests.helpers import ROOT, cli, cli_json, recorded, untimed, write

pytestmark = pytest.mark.usefixtures("without_charts")

LAST_TRICK = str(ROOT / "examples" / "last_trick.py")


def rule_file(code, base="hearts", name="house.py"):
    return write(name, f"import tricksim as ts\nRULES = {{'base': {base!r}}}\n{code}")


@pytest.mark.parametrize("key", TWINS)
def test_a_key_written_in_python_gives_its_games(key, caplog):
    base, value, hook, code = TWINS[key]
    file, players = rule_file(code, base), ["heuristic", "random"]
    by_key, compiled = (
        [record["hands"] for record in recorded(rules, players, games=100)]
        for rules in ({"base": base, key: value}, file)
    )
    assert "plain Python" not in caplog.text
    plain = tricksim.run(file, players, games=10, seed=1, python=True, record="plain.jsonl").data
    assert by_key == compiled != [record["hands"] for record in recorded(base, players, games=100)]
    assert by_key[:10] == [record["hands"] for record in tricksim.replay("plain.jsonl", file)]
    many = tricksim.run(file, players, games=3000, seed=1).data
    assert (many["counts"][f"python_{hook}"] > 0, many["timing"]["path"]) == (True, "scalar")
    assert plain["rules"]["python"]["functions"] == [hook]


@pytest.mark.parametrize("key", ["queen_at_once", "uneven_bids", "no_tricks_bonus"])
def test_search_plays_by_a_rule_in_python(key):
    base, value, _, code = TWINS[key]
    file = rule_file(code, base)
    for record in recorded(file, "search:samples=32", hands=12):
        record["rules"] = {"base": base, key: value, "max_hands": 1, "target": "none"}
        assert tricksim.Game.from_record(record).is_over


def test_advice_counts_a_rule_in_python(without_adapting):
    (record,) = recorded(LAST_TRICK, "low", hands=1, set={"pass_cards": 0, "penalty": 37})
    game, hand = tricksim.Game.from_record(record, 51, rules=LAST_TRICK), record["hands"][0]
    position = {"rules": record["rules"], "hand": hand["plays"][51:], "plays": hand["plays"][:51]}
    (only,) = tricksim.advise(position, rules=LAST_TRICK, samples=32).data["choices"]
    assert only["points"]["value"] == hand["scores"][game.to_move]
    assert sum(hand["scores"]) in (26 + 37, 78 + 37)


def test_expert_learns_a_rule_in_python():
    duel = ("expert:adapt=25k", "expert:adapt=0", LAST_TRICK)
    assert tricksim.duel(*duel, set={"penalty": 30}, hands="10k", seed=1).verdict == "a"


def test_parameters_work_like_keys_and_the_command_repeats_the_study():
    assert "tricksim compare house.py --vary" in cli("rules", "--new", "house").stdout
    assert "exists" in cli("rules", "--new", "house").stderr
    data = cli_json(
        "compare",
        "house.py",
        "--vary",
        "penalty=0,5,10",
        "--set",
        "moon=none",
        "--hands",
        99,
        "-p",
        "heuristic",
    )
    points = [each["run"]["strategies"][0]["points_per_hand"]["value"] for each in data["variants"]]
    assert points == [26 / 4, 31 / 4, 36 / 4]
    assert [each["run"]["counts"]["python_score"] for each in data["variants"]] == [0, 99, 99]
    assert untimed(cli_json(*shlex.split(data["command"])[1:])) == untimed(data)
    assert "from 0 to 50" in cli("run", "house.py", "--set", "penalty=51").stderr
    assert "did you mean 'penalty'" in cli("run", "house.py", "--set", "penality=5").stderr


@pytest.mark.slow
def test_it_holds_on_a_cluster_and_after_resume():
    write("costs.py", "LAST = 7\n")
    code = "import costs\ndef score(table, side, points):\n    return points + costs.LAST * (table.last_winner == side)\n"
    words = ("run", rule_file(code), "-p", "low", "--seed", 1, "--games")
    whole = untimed(cli_json(*words, 90))
    assert untimed(cli_json(*words, 90, "--cluster", "local:1")) == whole
    cli_json(*words, 40, "--out", "out")
    rule_file(code + "# a thought\n")
    assert untimed(cli_json("resume", "out", "--games", 90)) == whole
    write("costs.py", "LAST = 8\n")
    assert "house.py has changed" in cli("resume", "out", "--games", 99).stderr


def test_opening_a_record_or_a_result_runs_nothing(monkeypatch):
    file = rule_file("open('ran', 'w').close()\n" + TWINS["no_tricks_bonus"][3])
    result = tricksim.run(file, games=2, out="out", record="games.jsonl")
    record = json.loads(Path("games.jsonl").read_text().splitlines()[0])
    assert record["rules"]["python"]["file"] == "house.py"
    Path("ran").unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(Path("stranger").absolute()))
    assert cli("report", "out").returncode == 0
    assert "house.py" in str(tricksim.load("out"))
    position = write(
        "position.json",
        json.dumps({"rules": record["rules"], "hand": record["hands"][0]["deal"][0]}),
    )
    for words in (("replay", "games.jsonl"), ("advise", position)):
        done = cli(*words)
        assert (done.returncode, "give it with --rules" in done.stderr) == (2, True)
    with pytest.raises(tricksim.InputError, match="runs only if you name it"):
        tricksim.run(result.data["rules"], games=1)
    assert "--trust" in cli("resume", "out", "--games", 3).stderr
    assert not Path("ran").exists()
    assert cli("replay", "games.jsonl", "--rules", file).returncode == 0
    assert "is not the 'house.py'" in cli("replay", "games.jsonl", "--rules", LAST_TRICK).stderr


# Each fails on its fifth line, and most only now and then.
FAULTS = {
    "raises": ("allow_cards(view, cards)", "view.trick_number == 5", "cards // (view.seat - view.seat)", "cards", "ZeroDivisionError"),
    "not offered": ("allow_cards(view, cards)", "view.trick_number == 5", "view.rules.deck", "cards", "not offered"),
    "not offered to pass": ("allow_pass(view, cards)", "view.seat == 2", "-1", "cards", "not offered"),
    "no answer": ("allow_pass(view, cards)", "view.seat == 2", "None", "cards", "NoneType"),
    "a fraction": ("score(table, side, points)", "points == 3", "points / 2", "points", "not a whole number"),
    "too large": ("score(table, side, points)", "points == 3", "2**62", "points", "at most ±1,000,000"),
    "a word": ("is_over(table, over)", "table.hand_number == 2", "'yes'", "over", "not True or False"),
    "chance": ("redeal(view)", "view.seat == 1", "ts.random_below(view, 2) == 0", "False", "stream"),
    "endless": ("redeal(view)", "view.seat == 0", "True", "False", "100,000 new deals in a row"),
}  # fmt: skip


def faulty_file(fault):
    head, test, wrong, right, _ = FAULTS[fault]
    return rule_file(f"def {head}:\n    if {test}:\n        return {wrong}\n    return {right}\n")


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_names_the_file_the_line_and_the_position(fault):
    done = cli("run", faulty_file(fault), "--games", 50, "--seed", 1)
    error = done.stderr[done.stderr.index("Error:") :]
    assert done.returncode == 1
    assert all(part in error for part in (FAULTS[fault][-1], "house.py, line 5", "Position: hand"))
    again = cli(*shlex.split(error.split("Play this game again: ")[1])[1:])
    assert again.stderr.endswith(error)


def test_a_fault_is_named_wherever_the_rule_is_asked():
    file, hand = faulty_file("raises"), "2C 9C KC 4D JD 3H 8H KH AH 2S 5S QS AS"

    def step():
        game = tricksim.Game(file, seed=1)
        while True:
            game.apply(game.move_of("low"))

    for attempt in (
        step,
        lambda: tricksim.advise(rules=file, hand=hand, samples=32),
        lambda: tricksim.run(file, "search:samples=32", hands=1),
        lambda: tricksim.run(file, "expert:adapt=100", hands=1),
    ):
        with pytest.raises(tricksim.RuleError, match=r"house\.py, line 5"):
            attempt()
    assert tricksim.run(games=1).games == 1


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("RULES = 'hearts'", 2, "RULES must be like"),
        ("RULES = {'base': 'hearts', 'mon': 'add'}", 2, "house.py: unknown rule key 'mon'"),
        ("def score(points): return points", 2, "def score(table, side, points)"),
        ("PARAMETERS = {'target': ts.Parameter(1, 0, 2)}", 2, "has the name of a rule key"),
        ("def score(:", 1, "house.py, line 3"),
        ("def allow_card(view, cards): return cards", 0, "did you mean allow_cards"),
        ("def allow_bid(view, bid): return True", 0, "allow_bid has no effect"),
        ("import json\ndef score(table, side, points): return json.loads('1')", 0, "plain Python, since numba cannot compile it (house.py, line 4"),
    ],
)  # fmt: skip
def test_a_file_that_is_amiss(code, status, message):
    done = cli("run", rule_file(code), "--hands", 1)
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr


def test_an_unknown_key_points_to_rules_in_python():
    assert "tricksim rules --new" in cli("run", "--set", "last_trick=10").stderr


@pytest.mark.parametrize("python", [False, True])
def test_two_sets_in_a_row_lose_and_bags_go_back_to_zero(python):
    """The scores are worked out here from the bids and the tricks alone."""
    rules = ROOT / "examples" / "two_sets.py"
    records = recorded(
        rules,
        ["bold", "cautious"],
        games=100,
        python=python,
        set={"nil": "none", "blind_nil": "none"},
    )
    lost_by_sets = dropped_bags = 0
    for record, game in zip(
        records, replay_file(Path("games.jsonl"), read_rules(rules)), strict=True
    ):
        bags, in_a_row = [0, 0], [0, 0]
        for hand, course in zip(record["hands"], game.course, strict=True):
            assert max(in_a_row) < 2
            for side in (0, 1):
                bid = sum(hand["bids"][side::2])
                over = sum(seat % 2 == side for seat in course["trick_winners"]) - bid
                in_a_row[side] = (in_a_row[side] + 1) * (over < 0)
                bags[side] += max(over, 0)
                penalty, dropped_bags = 100 * (bags[side] >= 10), dropped_bags + (bags[side] > 10)
                bags[side] *= not penalty
                assert hand["scores"][side] == (
                    -10 * bid if over < 0 else 10 * bid + over - penalty
                )
        if in_a_row.count(2) == 1:
            lost_by_sets += 1
            assert record["winners"] == [1 - in_a_row.index(2)]
    assert (lost_by_sets > 3, dropped_bags > 3) == (True, True)


def test_bags_beyond_the_limit_are_refused():
    source = "RULES = {'base': 'spades'}\ndef carry_bags(table, side, bags):\n    return 10\n"
    with pytest.raises(tricksim.RuleError, match="returned 10, but a side carries 0 to 9 bags"):
        tricksim.run(write("bags.py", source), games=1, python=True)


def test_is_over_cannot_keep_a_lost_game_going():
    lost = "def has_lost(table, side):\n    return table.totals[side] >= 30\n"
    over = "def is_over(table, over):\n    return max(table.totals[0], table.totals[1]) >= 60\n"
    assert tricksim.run(rule_file(lost + over), games=200, seed=1).hands == 591


def test_a_side_that_python_puts_out_cannot_win_when_the_keys_put_out_another():
    code = "RULES['set_limit'] = 1\ndef has_lost(table, side):\n    return side == 0\n"
    games = recorded(rule_file(code, "spades-solo"), "low", games=200)
    made = [[score >= 0 for score in game["hands"][0]["scores"]] for game in games]
    telling = [game for game, own in zip(games, made, strict=True) if any(own[1:]) and not all(own)]
    assert len(telling) > 50
    assert not any(0 in game["winners"] for game in telling)
