"""Does `scores` find a better player and no other, and how long does a large sheet take?

python -m benchmarks.sheets
"""

import csv
import itertools
import json
import random
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import tricksim
from benchmarks.reviews import seconds
from simcore.rules.ruleset import read_rules
from simcore.score_sheets.sheet import Told, read_sheet
from simcore.studies.standings import describe_players

SEED, GAMES_AN_EVENING = 2027, 3
NAMES = ["Ann", "Bo", "Cy", "Di"]
Hands = list[dict[str, Any]]


def _games(rules: str, players: list[str], games: int) -> Iterator[Hands]:
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "games.jsonl")
        tricksim.run(rules, players, seating="fixed", games=games, seed=SEED, record=record)
        with record.open() as lines:
            yield from (json.loads(line)["hands"] for line in lines)


def _write_sheet(path: Path, games: Iterable[Hands]) -> None:
    """Each evening has three games."""
    rows = [
        [f"{n // GAMES_AN_EVENING + 1}.1.2026", n + 1, *hand["scores"]]
        for n, hands in enumerate(games)
        for hand in hands
    ]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["Date", "Game", *NAMES[: len(rows[0]) - 2]], *rows])


def share_unlucky(evenings: int, sheets: int) -> float:
    """Return how often `luck` is under 5% in Hearts among equal players, one of whom plays like a
    novice on each evening.
    """
    rules, chance, found = read_rules("hearts").checked(), random.Random(SEED), 0
    played = _games("hearts", ["novice", *["casual"] * 3], evenings * GAMES_AN_EVENING * sheets)
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(sheets):
            games = []
            for seats in (chance.sample(range(4), 4) for _ in range(evenings)):
                for hands in itertools.islice(played, GAMES_AN_EVENING):
                    games.append([{"scores": [n["scores"][seat] for seat in seats]} for n in hands])
            _write_sheet(path := Path(folder, "sheet.csv"), games)
            found += (describe_players(read_sheet(path, rules, Told()), rules)["luck"] or 0) < 0.05
    return found / sheets


def share_found(rules: str, players: list[str], games: int, sheets: int) -> float:
    """Return how often the first player is clear, or any player if they are all equal."""
    chosen, played, found = read_rules(rules).checked(), _games(rules, players, games * sheets), 0
    wanted = NAMES if len(set(players)) == 1 else NAMES[:1]
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(sheets):
            _write_sheet(path := Path(folder, "sheet.csv"), itertools.islice(played, games))
            rated = describe_players(read_sheet(path, chosen, Told()), chosen)
            found += any(each["clear"] for each in rated["players"] if each["name"] in wanted)
    return found / sheets


def main() -> None:
    for rules, games in (("hearts", 3), ("hearts", 30), ("spades-plain", 30)):
        share = share_found(rules, ["casual"] * 4, games, 500)
        print(f"{rules}, {games} games of equals: a player is clear in {share:.1%} of 500 sheets")
    share = share_found("hearts", ["expert", *["casual"] * 3], 30, 300)
    print(f"hearts, 30 games: one expert among three casual is clear in {share:.1%} of 300 sheets")
    for evenings in (3, 10):
        share = share_unlucky(evenings, 500)
        print(f"hearts, {evenings} bad evenings: luck is under 5% in {share:.1%} of 500 sheets")
    with tempfile.TemporaryDirectory() as folder:
        _write_sheet(path := Path(folder, "large.csv"), _games("hearts", ["heuristic"], 10_000))
        rows = len(path.read_text().splitlines())
        print(f"{rows:,} rows: {seconds('scores', str(path), '--rules', 'hearts'):.1f} s")


if __name__ == "__main__":
    main()
