"""What was released must go on working: the public names, and the files that users stored.

Add to these lists and to the `format` folders; never take from them.
"""

import gzip
import hashlib
import inspect
import json
import shlex
import shutil
from pathlib import Path

import click
import pyarrow.parquet
import pytest

import tricksim
from simcore.engine.statistics import Statistics
from simcore.formats import checksum
from simcore.rules.ruleset import from_table
from tests.helpers import ROOT, cli, cli_json, recorded, untimed, view_in, write
from tricksim._cli import tricksim_command
from tricksim._options import Options

pytestmark = pytest.mark.usefixtures("without_charts")


STORED = ROOT / "tests" / "format1"
SECOND = ROOT / "tests" / "format2"
THIRD = ROOT / "tests" / "format3"


def surface():
    functions = {
        name: value
        for name in tricksim.__all__
        if inspect.isfunction(value := getattr(tricksim, name))
    }
    return {
        "names": sorted(tricksim.__all__),
        "arguments": {
            name: list(inspect.signature(function).parameters)
            for name, function in sorted(functions.items())
        },
        "rummy": {
            name: list(inspect.signature(value).parameters) if inspect.isfunction(value) else None
            for name in sorted(tricksim.rummy.__all__)
            for value in [getattr(tricksim.rummy, name)]
        },
        "options": sorted(Options.__annotations__),
        "commands": {
            name: sorted(
                flag
                for each in command.params
                if isinstance(each, click.Option)
                for flag in each.opts
            )
            for name, command in sorted(tricksim_command.commands.items())
        },
    }


def test_the_public_surface_changes_only_on_purpose():
    assert surface() == json.loads((ROOT / "tests" / "surface.json").read_text())


@pytest.mark.parametrize("release", [STORED, SECOND, THIRD], ids=lambda folder: folder.name)
def test_the_released_surface_is_still_there(release):
    now, released = surface(), json.loads((release / "surface.json").read_text())
    assert set(released["names"]) <= set(now["names"])
    assert set(released["options"]) <= set(now["options"])
    for name, flags in released["commands"].items():
        assert set(flags) <= set(now["commands"][name])
    for name, arguments in released["arguments"].items():
        parameters = inspect.signature(getattr(tricksim, name)).parameters
        assert set(arguments) <= set(parameters)
        by_place = [
            each for each in arguments if parameters[each].kind.name == "POSITIONAL_OR_KEYWORD"
        ]
        assert by_place == list(parameters)[: len(by_place)]


def test_every_documented_field_of_the_view_exists():
    import re

    text = (ROOT / "docs/writing-a-strategy.md").read_text("utf-8")
    view, _ = view_in(hand="2C 9C KC 4D JD 3H 8H KH AH 2S 5S QS AS")
    for section, *owners in (
        ("## The view", view),
        ("## The rules", view.rules, tricksim.Game("oh-hell").view().rules),
        ("## The kit", tricksim),
    ):
        rows = [
            line.split("|")[1]
            for line in text.split(section)[1].split("\n## ")[0].splitlines()
            if line.startswith("| `")
        ]
        names = [name for row in rows for name in re.findall(r"`(\w+)", row)]
        assert len(names) > 15
        assert {name for name in names if not any(hasattr(o, name) for o in owners)} <= {"params"}


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def fields(data, path=""):
    if isinstance(data, dict):
        return {found for key, item in data.items() for found in fields(item, f"{path}.{key}")}
    return fields(data[0], path) if isinstance(data, list) and data else {path}


@pytest.mark.parametrize("kind", ["run", "compare", "duel", "tournament", "tune"])
def test_a_stored_result_opens_and_its_fields_are_still_written(kind):
    shutil.copytree(STORED / kind, "out")
    stored = tricksim.load("out")
    assert stored.data == json.loads(Path("out/result.json").read_text())
    assert stored.data["command"] in tricksim.report("out", "md").read_text()
    fresh = cli_json(*shlex.split(stored.data["command"])[1:])
    assert fields(stored.data) <= fields(fresh)


def known_to_format_1(data):
    """Without what it did not count, and without the looks, which keep their intervals."""
    if isinstance(data, list):
        return list(map(known_to_format_1, data))
    if not isinstance(data, dict):
        return data
    unknown = ("close_rate", "timing", "looks", "breakdowns" if "name" in data else "")
    return {key: known_to_format_1(each) for key, each in data.items() if key not in unknown}


@pytest.mark.parametrize(
    ("study", "length"), [("run", "--games"), ("spades-duel", "--games"), ("moons", "--hands")]
)
def test_a_stored_study_is_extended(study, length):
    shutil.copytree(STORED / study, "out")
    words = shlex.split(tricksim.load("out").command)[1:]
    words[words.index(length) + 1] = "80"
    resumed, fresh = tricksim.resume("out", games=80).data, cli_json(*words)
    assert rounded(known_to_format_1(resumed)) == rounded(known_to_format_1(fresh))


def rounded(data):
    """A stored interval keeps the last digits that the scipy of its day gave it."""
    return json.loads(json.dumps(data), parse_float=lambda text: f"{float(text):.6g}")


def test_a_study_of_the_first_heuristic_opens_and_says_why_it_cannot_go_on():
    shutil.copytree(STORED / "heuristic", "out")
    stored = Path("out/result.json").read_bytes()
    assert tricksim.load("out").games == 200
    with pytest.raises(tricksim.InputError, match="heuristic has been improved since"):
        tricksim.resume("out", games=400)
    assert Path("out/result.json").read_bytes() == stored


def test_a_counter_that_a_stored_study_lacks_is_unknown_and_not_zero(monkeypatch):
    with monkeypatch.context() as earlier:
        names = Statistics.counter_names
        earlier.setattr(
            Statistics, "counter_names", lambda *given: [n for n in names(*given) if n != "moons"]
        )
        tricksim.run(players="high", games=40, seed=1, out="out")
    resumed, whole = (
        tricksim.resume("out", games=80).data,
        tricksim.run(players="high", games=80, seed=1).data,
    )
    assert (resumed["counts"]["moons"], resumed["metrics"]["moon_rate"]["value"]) == (None, None)
    assert whole["counts"]["moons"] > 0
    assert resumed["strategies"] == whole["strategies"]


@pytest.mark.parametrize(
    ("preset", "digests"), json.loads((STORED / "digests.json").read_text()).items()
)
def test_a_seed_gives_the_games_that_it_gave(preset, digests):
    rules = from_table({"base": preset})
    for spec, stored in digests.items():
        players = [spec, *["random"] * (rules["players"] - 1)]
        assert digest([r["hands"] for r in recorded(preset, players, games=6)]) == stored["records"]
        for scalar in (False, True):
            result = tricksim.run(preset, players, games=600, seed=1, scalar=scalar).data
            found = [
                result["distributions"][name]
                for name in ("hand_scores", "final_scores", "game_length")
            ]
            assert digest(found) == stored["scores"]
            assert (result["timing"]["path"] == "lanes") == (rules.book.fits_lanes and not scalar)


def test_a_stored_rule_file_and_record_open():
    rules = tricksim.rules(STORED / "rules.toml")
    assert (rules["moon"], rules["points"], rules["queen_breaks"]) == (
        "subtract",
        {"H": 1, "QS": 13, "JD": -10},
        True,
    )
    stored = [json.loads(line) for line in (STORED / "games.jsonl").read_text().splitlines()]
    assert [game["hands"] for game in tricksim.replay(STORED / "games.jsonl")] == [
        game["hands"] for game in stored
    ]


@pytest.mark.parametrize(
    ("name", "read"), [("result.json", tricksim.load), ("checkpoint.json", tricksim.resume)]
)
def test_a_newer_format_is_named_as_such(name, read):
    write(f"out/{name}", '{"format": 99}')
    with pytest.raises(tricksim.InputError, match="newer than this tricksim"):
        read("out")


@pytest.mark.parametrize(
    ("preset", "digests"), json.loads((SECOND / "digests.json").read_text()).items()
)
def test_the_stronger_players_and_the_observations_are_as_released(preset, digests):
    """The digests of `expert` and `master` are those of networks that no longer ship."""
    lengths = {"heuristic": {"games": 3}, "search:samples=32": {"hands": 1}}
    found = {
        spec: digest([game["hands"] for game in recorded(preset, spec, **length)])
        for spec, length in lengths.items()
    }
    tricksim.run(preset, "random", seed=1, games=1, set={"max_hands": 2}, decisions_table="d")
    table = pyarrow.parquet.read_table("d").to_pydict()
    table["outcome"] = [round(edge, 9) + 0.0 for edge in table["outcome"]]
    assert (found | {"observations": digest(table)}).items() <= digests.items()


def unpack(study):
    """Put a packed study into `out`, and the files that it names into the working folder."""
    for name in ("house.py", "house.json", "ducker.py"):
        shutil.copy(SECOND / name, name)
    for packed in study.iterdir():
        text = gzip.decompress(packed.read_bytes()).decode()
        document = json.loads(text.replace("FOLDER/", f"{Path.cwd().as_posix()}/"))
        if "state" in document:
            document["checksum"] = checksum(document["state"])
        write(f"out/{packed.stem}", json.dumps(document))
    return tricksim.load("out")


def folder_name(value):
    return f"{value.parent.name}/{value.name}" if isinstance(value, Path) else None


@pytest.mark.parametrize(
    "study", sorted(p for p in (*SECOND.iterdir(), *THIRD.iterdir()) if p.is_dir()), ids=folder_name
)
def test_a_packed_result_opens_with_all_its_fields(study):
    stored = unpack(study)
    assert fields(json.loads(Path("out/result.json").read_text())) <= fields(stored.data)
    assert stored.data["command"] in tricksim.report("out", "md").read_text()


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("advice.json", "Bid 4, for a score of 66 ± 57"),
        ("review.json", "played 5♦, where 8♦ was better by 3.8 ± 1.9"),
    ],
)
def test_stored_advice_opens(name, sentence):
    assert sentence in str(tricksim.load(SECOND / name))


@pytest.mark.parametrize(
    ("study", "cause"),
    [
        (SECOND / "explained", "no longer plays the same games"),
        (SECOND / "expert-duel", "expert has been improved since"),
        (THIRD / "oh-hell", "heuristic has been improved since"),
    ],
    ids=folder_name,
)
def test_a_study_that_plays_differently_today_shows_what_it_has(study, cause):
    stored = unpack(study)
    files = {path: path.read_bytes() for path in Path("out").glob("*.json")}
    done = cli("resume", "out", "--games", 560)
    assert (done.returncode, done.stdout.strip()) == (2, str(stored).strip())
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in files} == files


@pytest.mark.parametrize(
    ("study", "length"),
    [
        (SECOND / "python-rules", "--games"),
        (SECOND / "given", "--hands"),
        (THIRD / "own-player", "--games"),
        (THIRD / "explained", "--games"),
    ],
    ids=folder_name,
)
def test_a_packed_study_is_extended(study, length, monkeypatch):
    monkeypatch.setattr("simcore.studies.strength.duel._HABIT_HANDS", 40)  # so that there are some
    stored = unpack(study)
    words = shlex.split(stored.command)[1:]
    words[words.index(length) + 1] = "80"
    resumed, fresh = tricksim.resume("out", games=80, trust=True).data, cli_json(*words)
    assert fields(stored.data) <= fields(fresh)
    ignored = "timing", "hash", "looks"
    if study.name == "python-rules":  # it did not count what "close" means under its score function
        assert resumed["variants"][0]["run"]["metrics"]["close_rate"]["value"] is None
        ignored += "close_rate", "close_margin", "effects"
    assert without(rounded(resumed), *ignored) == without(rounded(fresh), *ignored)


def without(data, *names):
    if isinstance(data, list):
        return [without(each, *names) for each in data]
    if isinstance(data, dict):
        return {key: without(each, *names) for key, each in data.items() if key not in names}
    return data


def test_a_stored_search_for_a_wish_is_finished():
    fresh = cli_json(*shlex.split(unpack(SECOND / "wish").command)[1:])
    assert rounded(tricksim.resume("out").data["ranking"]) == rounded(fresh["ranking"])


def test_a_stored_tuning_gives_the_values_of_a_new_one():
    fresh = cli_json(*shlex.split(unpack(THIRD / "tuning").command)[1:])
    Path("out/result.json").unlink()
    assert rounded(untimed(tricksim.resume("out"))) == rounded(untimed(fresh))


def test_a_record_and_a_player_with_the_first_hash_of_a_rule_file_open(caplog):
    unpack(SECOND / "training")
    assert len(list(tricksim.replay(SECOND / "house.jsonl", rules="house.py"))) == 2
    games = recorded("house.py", SECOND / "player.npz", games=3)
    assert digest([game["hands"] for game in games]) == "f3bb2a1cc8e3082f"
    assert "was not trained for" not in caplog.text


@pytest.mark.parametrize("was_resumed", [False, True])
def test_a_study_with_the_first_hash_notices_changed_data(was_resumed):
    unpack(SECOND / "python-rules")
    if was_resumed:
        tricksim.resume("out", games=60, trust=True)
    write("house.json", '{"penalty": 50}')
    with pytest.raises(tricksim.InputError, match="has changed"):
        tricksim.resume("out", games=80, trust=True)
