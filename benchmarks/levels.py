"""How the built-in players compare with people: their strength, their tables and their blunders.

Run it as `python -m benchmarks.levels`. With `--people`, a record of Hearts that people played, it
also measures how often each player picks the person's card.
"""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tricksim as ts
from benchmarks import blunders
from tricksim._reports.wording.numbers import show

SEED = 2027
PLAYERS = "novice casual heuristic expert cautious shooter bold low high random search".split()  # noqa: SIM905


def _choice(view: ts.View, card: ts.Card) -> ts.Card:
    """Return the lowest legal card that equals this one, as the cards between them are played.

    The queen of spades always stands alone.
    """
    lower = ts.last(ts.below(card) & view.rules.deck & ~view.played)
    is_alike = lower & view.legal and not (card | lower) & blunders.QUEEN
    return _choice(view, lower) if is_alike else card


def same_cards(spec: str, records: Iterable[dict[str, Any]]) -> tuple[int, int]:
    """Return how often a player picks the recorded card, and how many real choices there were."""
    same = choices = 0
    for record in records:
        for game, move in blunders.moves_in(record):
            view = game.view()
            if game.ask == "play" and len({_choice(view, c) for c in ts.each(view.legal)}) > 1:
                picked = ts.cards(str(game.move_of(spec)))
                same += _choice(view, picked) == _choice(view, ts.cards(move))
                choices += 1
    return same, choices


def _share(hits: int, cases: int) -> str:
    return f"{hits:,} of {cases:,} ({hits / cases:.1%})"


def print_people(spec: str, people: Path) -> None:
    print(f"  plays the person's card: {_share(*same_cards(spec, ts.replay(people)))}")


def print_strength(spec: str, seed: int, scale: float) -> None:
    games = round(6000 * scale)
    if spec != "expert":
        edge = ts.duel(spec, "expert", "hearts", games=games, seed=seed).data["advantage"]
        print(f"  hearts, against expert: {show(edge, signed=True)} points a hand")
    for rules in ("spardame", "spades-plain", "oh-hell", "queen-of-spades") * (spec != "heuristic"):
        if rules != "queen-of-spades" or spec not in ("low", "high", "search"):
            data = ts.duel(spec, "heuristic", rules, games=games, seed=seed).data
            edge, wins = show(data["advantage"], signed=True), show(data["win_share"], "rate")
            print(f"  {rules}, against heuristic: {edge} points a hand, {wins} of the wins")


def print_tables(spec: str, seed: int, scale: float) -> None:
    figures = {
        "hearts": ["moon_rate"],
        "spades-plain": ["hands_per_game", "nil_rate", "nil_success"],
    }
    for rules, names in figures.items():
        metrics = ts.run(rules, spec, games=round(3000 * scale), seed=seed).data["metrics"]
        for name in filter(metrics.get, names):
            print(f"  {rules}, {name}: {show(metrics[name], '' if 'hands' in name else 'rate')}")


def print_blunders(spec: str, seed: int, scale: float) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for rules in blunders.BY_RULES:
            record, games = Path(folder, f"{rules}.jsonl"), round(400 * scale)
            ts.run(
                rules,
                spec,
                set={"max_hands": 30},
                games=games,
                seed=seed,
                record=record,
            )
            for blunder, counts in blunders.count_blunders(ts.replay(record)).items():
                print(f"  {rules}, {blunder.__name__.replace('_', ' ')}: {_share(*counts)}")


def main() -> None:
    parts = {"strength": print_strength, "tables": print_tables, "blunders": print_blunders}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*", default=PLAYERS)
    parser.add_argument("--people", type=Path, metavar="RECORD")
    parser.add_argument("--only", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of games")
    given = parser.parse_args()
    for spec in given.players:
        print(spec, flush=True)
        if given.people:
            print_people(spec, given.people)
        for part in given.only:
            parts[part](spec, given.seed, given.scale / (20 if spec == "search" else 1))


if __name__ == "__main__":
    main()
