"""A sheet in any layout gives its true games, or the reader asks. It never gives other games."""

import random

import pytest

from simcore.errors import InputError
from simcore.rules.ruleset import read_rules
from simcore.score_sheets.sheet import Told, read_sheet
from tests.sheet_writing import TABLES, Writer, draw_games

SHEETS = {1: 10, 2: 10, 3: 40}  # for each preset, by their number of whole games


def _sorted(games):
    return sorted(games, key=lambda each: (sorted(each[0].items()), each[1:]))


def reading_of(preset, seed, whole_games, folder="."):
    """Return "right" or "asks", or else what was misread."""
    chance, rules = random.Random(f"{preset} {seed} {whole_games}"), read_rules(preset).checked()
    writer = Writer(chance, preset)
    path, games = writer.write(draw_games(chance, preset, whole_games), folder)
    try:
        sheet = read_sheet(path, rules, Told())
    except InputError as error:
        is_question = "may be" in str(error) or "add --ends" in str(error)
        return "asks" if is_question else f"{seed} {writer.style}: {error}"
    has_finals = writer.style["layout"] in ("finals", "league")
    true = [
        (dict(zip(n.names, n.totals, strict=True)), 1 if has_finals else len(n.scores), n.is_over)
        for n in games
    ]
    found = [(game.totals[-1], len(game.hands), game.is_over) for game in sheet.games]
    if _sorted(found) == _sorted(true) and sheet.has_finals == has_finals and not sheet.problems:
        return "right"
    return f"{seed} {writer.style}: {found} for {true}; {sheet.problems[:1]}"


@pytest.mark.slow
def test_a_sheet_gives_its_true_games_or_a_question_and_seldom_that():
    found = {
        games: [reading_of(preset, seed, games) for preset in TABLES for seed in range(sheets)]
        for games, sheets in SHEETS.items()
    }
    assert [each for own in found.values() for each in own if each not in ("right", "asks")] == []
    assert found[3].count("asks") < 0.05 * len(found[3])
