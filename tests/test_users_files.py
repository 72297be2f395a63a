"""A command replaces or deletes only what it can show it wrote, or what `--force` names."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import tricksim
from tests.helpers import ROOT, blocks_saved, cli, start, untimed, wait_until, write

pytestmark = pytest.mark.usefixtures("with_one_chart")

SMALL = {"players": "low", "hands": 8, "seed": 1}
MINE = ["summary.csv", "report.md", "ladder.png", ".notes.draft", ".draft", ".lock"]


def contents(names, folder="out"):
    return {Path(folder, name).read_text() for name in names}


def test_resume_and_force_keep_a_users_files(caplog):
    tricksim.run(**SMALL, out="out")
    for name in [*MINE, "strategies.csv"]:
        write(f"out/{name}", "mine")
    assert tricksim.resume("out", hands=12).hands == 12
    assert contents([*MINE, "strategies.csv"]) == {"mine"}
    assert "Kept your out/strategies.csv" in caplog.text
    with pytest.raises(tricksim.InputError, match=r"not as tricksim wrote it.*--force"):
        tricksim.report("out")

    tricksim.tournament(["low", "high"], hands=14, out="out", force=True)
    assert contents(set(MINE) - {"ladder.png"} | {"strategies.csv"}) == {"mine"}
    assert Path("out/ladder.png").read_bytes().startswith(b"\x89PNG")  # --force names this one
    assert not Path("out/win_rates.png").exists()  # ours, and of the study that was replaced


def test_a_folder_that_lists_no_files_is_known_by_its_result(caplog):
    tricksim.run(**SMALL, out="out")
    Path("out/.tricksim-files.json").unlink()
    write("out/report.md", "mine")
    write("out/metrics.csv", "mine")
    tricksim.resume("out", hands=12)
    assert contents(["report.md", "metrics.csv"]) == {"mine"}
    assert "12 single hands" in Path("out/report.html").read_text()
    assert len(caplog.messages) == 1


def test_a_report_of_another_file_gets_its_own_folder():
    shutil.copytree(ROOT / "tests/format1/tournament", "c")
    page = tricksim.report("c").read_bytes()
    shutil.copy(ROOT / "tests/format1/tune/result.json", "c/moon.json")
    assert tricksim.report("c/moon.json") == Path("c/moon-report/report.html")
    assert Path("c/report.html").read_bytes() == page


def test_a_killed_force_run_leaves_no_old_result():
    tricksim.run(**SMALL, out="out")
    process = start("run", "--games", "1e12", "--threads", 1, "--out", "out", "--force")
    try:
        wait_until(lambda: blocks_saved() not in (-1, 8))
    finally:
        process.kill()
        process.communicate()
    assert [path.name for path in Path("out").glob("[!.]*")] == ["checkpoint.json"]


@pytest.mark.parametrize("path", ["", "~nobody-here/x"])
@pytest.mark.parametrize(
    "words",
    [
        "run --games 1 --out", "run --games 1 --record", "run --games 1 --hands-table",
        "resume", "report", "replay", "replay games.jsonl --html", "advise", "strategies --new",
    ],
)  # fmt: skip
def test_a_path_that_names_no_place(words, path):
    done = cli(*words.split(), path)
    assert (done.returncode, done.stderr.count("\n"), list(Path().iterdir())) == (2, 1, [])


def test_a_table_whose_name_looks_like_an_address():
    tricksim.run(**SMALL, hands_table="run-12:30.parquet")
    with open("run-12:30.parquet", "rb") as file:
        assert len(pd.read_parquet(file)) == 8 * 4


def test_resume_says_that_the_table_is_left_short(caplog):
    tricksim.run(**SMALL, out="out", hands_table="hands.parquet")
    tricksim.resume("out", hands=9)
    assert "hands.parquet is left short" in caplog.text


def test_a_page_never_replaces_its_record():
    tricksim.run(**SMALL, record="g.jsonl")
    done = cli("replay", "g.jsonl", "--html", "./g.jsonl", "--force")
    assert ("which this command reads" in done.stderr, "--force" in done.stderr) == (True, False)
    assert len(list(tricksim.replay("g.jsonl"))) == 8


def stop_before_the_first_game(monkeypatch, **options):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("simcore.compiler.loader.prepare", interrupt)
        tricksim.run(**SMALL, out="out", **options)


def test_a_study_that_was_stopped_while_compiling_resumes(monkeypatch):
    stop_before_the_first_game(monkeypatch)
    assert tricksim.resume("out").hands == 8
    Path("empty").mkdir()
    with pytest.raises(tricksim.InputError, match="came as far as its first game"):
        tricksim.resume("empty")


@pytest.mark.parametrize("record", ["games.jsonl", "games.jsonl.gz"])
def test_resume_cuts_only_its_own_games_from_a_record(record, monkeypatch):
    stop_before_the_first_game(monkeypatch, record=record)
    tricksim.run(games=3, seed=2, record=record, force=True)
    others = Path(record).read_bytes()
    with pytest.raises(tricksim.InputError, match="not this study's record"):
        tricksim.resume("out")
    assert Path(record).read_bytes() == others

    tricksim.run(**SMALL | {"hands": 5}, record=record, force=True)  # as a kill would leave it
    tricksim.resume("out")
    assert len(list(tricksim.replay(record))) == 8

    appended = Path(record).read_bytes() + others
    Path(record).write_bytes(appended)
    with pytest.raises(tricksim.InputError, match="not this study's record"):
        tricksim.resume("out", hands=20)
    assert Path(record).read_bytes() == appended


BOT = "import tricksim as ts\ndef play(view):\n    return ts.lowest(view.legal)\n"


@pytest.mark.parametrize(
    ("words", "read"),
    [
        ("duel out/guide.py low --out out", "out/guide.py"),
        ("duel low on_top.py --out out", "out/guide.py"),
        ("rate out/guide.py --out out", "out/guide.py"),
        ("rate out/result.json --out out", "out/result.json"),
        ("scores linked.csv --out out", "out/players.csv"),
        ("scores hard.csv --out out", "out/players.csv"),
        ("guide out/report.md --out out", "out/report.md"),
        ("guide --versus out/report.md --out out", "out/report.md"),
        ("run house.toml --record house.toml", "house.toml"),
        ("compare house.toml hearts -p low --hands-table house.toml", "house.toml"),
        ("run -p helped.py --decisions-table helper.py", "helper.py"),
        ("run -p exec:./bot.sh --record bot.sh", "bot.sh"),
        ("replay out/result.json --rules house.toml --html house.toml", "house.toml"),
        ("review out/result.json --others helped.py --html helped.py", "helped.py"),
        ("play house.toml --record house.toml", "house.toml"),
    ],
)
def test_no_command_replaces_or_deletes_a_file_that_it_reads(words, read):
    tricksim.run(players="low", hands=1, record="out/games.jsonl")
    Path("out/games.jsonl").rename("out/result.json")
    write("out/players.csv", "Ann,Bo,Cy,Di\n13,13,0,0\n")
    Path("linked.csv").symlink_to("out/players.csv")
    Path("hard.csv").hardlink_to("out/players.csv")
    for name in ("out/guide.py", "helper.py"):
        write(name, BOT)
    for name in ("out/report.md", "house.toml"):
        write(name, 'base = "spardame"')
    write("on_top.py", 'FALLBACK = "out/guide.py"')
    write("helped.py", "from helper import play")
    Path(write("bot.sh", "#!/bin/sh")).chmod(0o755)
    content = Path(read).read_bytes()
    done = cli(*words.split(), "--force")
    assert (done.returncode, "which this command reads" in done.stderr) == (2, True), done.stderr
    assert Path(read).read_bytes() == content


def interrupted_training(monkeypatch, **options):
    def stop(study, progress):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        advance = tricksim._playing.Train.advance
        patch.setattr(
            "simcore.studies.strength.train.Train.advance",
            lambda study, progress: (stop if len(progress.notes) == 8 else advance)(
                study, progress
            ),
        )
        tricksim.train(hands=1300, out="out", seed=1, **options)


@pytest.mark.slow
def test_a_training_never_replaces_the_users_player_and_resumes_from_a_plain_copy(monkeypatch):
    write("out/player.npz", "mine")
    interrupted_training(monkeypatch, force=True)
    with pytest.raises(tricksim.InputError, match=r"player\.npz is not as tricksim wrote it"):
        tricksim.resume("out")
    assert Path("out/player.npz").read_text() == "mine"
    Path("out/player.npz").unlink()
    shutil.copytree("out", "copy", ignore=shutil.ignore_patterns(".*"))
    assert untimed(tricksim.resume("copy"))["curve"] == untimed(tricksim.resume("out"))["curve"]
    player = Path("out/player.npz").read_bytes()
    assert Path("copy/player.npz").read_bytes() == player
    interrupted_training(monkeypatch, force=True)
    assert Path("out/player.npz").read_bytes() == player
