"""`resume` goes on only with the players and the rules that began a study."""

from pathlib import Path

import pytest

import tricksim
from simcore.players.specs import read_strategy
from simcore.runs.identity import strategy_hash
from simcore.studies import selection, train, tune
from strategies import expert
from tests.helpers import untimed, write

pytestmark = pytest.mark.usefixtures("without_charts")

READS_IN_PLAY = """
import functools, pathlib
import tricksim as ts
PARAMETERS = {"unused": ts.Parameter(0.5, 0, 1)}
@functools.cache
def model():
    return pathlib.Path("model.txt").read_text()
def play(view):
    return ts.lowest(view.legal) if model() == "low" else ts.highest(view.legal)
"""


def test_a_player_whose_data_has_changed_is_refused():
    bot, options = write("bot.py", READS_IN_PLAY), {"seed": 1, "python": True}
    write("model.txt", "low")
    tricksim.run(players=[bot, "random"], games=4, out="out", **options)
    saved = {path: path.read_bytes() for path in Path("out").glob("*.json")}
    write("model.txt", "high")
    with pytest.raises(tricksim.InputError, match="such as a model's file, has changed"):
        tricksim.resume("out", games=8)
    assert saved == {path: path.read_bytes() for path in saved}
    assert tricksim.resume("out").games == 4  # it is finished, so nothing is played
    write("model.txt", "low")
    whole = tricksim.run(players=[bot, "random"], games=8, **options)
    assert untimed(tricksim.resume("out", games=8)) == untimed(whole)


STAGED = {
    "tune": lambda bot: tricksim.tune(bot, against="low", hands=14, generations=2, out="out"),
    "want": lambda bot: tricksim.compare(
        players=bot, vary=["target=20,30"], want=["hands_per_game=2"], games=16, out="out"
    ),
    "train": lambda bot: tricksim.train(
        set={"max_hands": 1}, against=bot, hands=40, out="out", threads=1
    ),
}


@pytest.mark.parametrize("kind", STAGED)
def test_a_study_of_stages_notices_changed_data_too(kind, monkeypatch):
    def stop_after_a_stage(study, resources):
        prepare(study, resources)
        stages.append(study)
        if len(stages) == 2:
            resources.interrupted.set()

    study = {"tune": tune.Tune, "want": selection.Selection, "train": train.Train}[kind]
    prepare, stages = study.prepare, []
    monkeypatch.setattr(study, "prepare", stop_after_a_stage)
    write("model.txt", "low")
    with pytest.raises(tricksim.Interrupted):
        STAGED[kind](write("bot.py", READS_IN_PLAY))
    write("model.txt", "high")
    with pytest.raises(tricksim.InputError, match="no longer plays the same games"):
        tricksim.resume("out")
    write("model.txt", "low")
    assert tricksim.resume("out").complete


def test_a_player_with_chance_of_its_own_resumes_on_its_hash():
    source = "import random, tricksim as ts\ndef play(view):\n    return random.choice([*ts.each(view.legal)])"
    tricksim.run(players=write("bot.py", source), hands=10, out="out")
    assert tricksim.resume("out", hands=20).games == 20


def test_a_revision_concerns_only_its_own_game(monkeypatch):
    def hashes():
        return [strategy_hash(read_strategy("master"), {game}) for game in ("hearts", "oh_hell")]

    before = hashes()
    monkeypatch.setitem(expert.REVISION, "oh_hell", 99)
    assert [old == new for old, new in zip(before, hashes(), strict=True)] == [True, False]
