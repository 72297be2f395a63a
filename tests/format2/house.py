import json
from pathlib import Path

RULES = {"base": "spardame", "max_hands": 2}
PENALTY = json.loads(Path(__file__).with_name("house.json").read_text())["penalty"]


def score(table, side, points):
    return points + PENALTY * (table.last_winner == side)
