"""Writes games as people keep them on a score sheet, in a layout and a spelling drawn at random."""

import csv
import functools
import itertools
import tempfile
from dataclasses import dataclass
from pathlib import Path

import openpyxl

import tricksim
from simcore.records.replaying import replay_file

# Several of these are also words for the other columns of a sheet.
NAMES = [
    *("Ann", "Bo", "Cy", "Di", "Per", "Åse", "Даша", "Mamma", "Ola N.", "Player 2", "O'Neil"),
    *("Kari", "Liv", "Tor", "Anne", "Jo", "Max", "Lou", "Kit", "Hal", "Ivy", "May", "April"),
    *("Day", "Won", "Nil", "Kort", "Total Recall", "Dealer Dan", "No", "Sum", "Winner"),
]
TABLES = {
    "hearts": (3, 4, 4, 5),
    "omnibus": (4,),
    "spades-plain": (4,),
    "call-break": (4,),
    "oh-hell": (3, 4, 5, 7),
    "queen-of-spades": (2, 2, 3),
    "mille": (2,),
}


@dataclass
class Game:
    names: list
    scores: list  # by hand, and then by side
    sizes: list
    bids: list
    tricks: list
    is_over: bool

    @property
    def totals(self):
        return [sum(own) for own in zip(*self.scores, strict=True)]


@functools.cache
def _played(preset, players):
    with tempfile.TemporaryDirectory() as folder:
        record, rules = Path(folder, "games.jsonl"), {"base": preset, "players": players}
        tricksim.run(rules, "heuristic", games=60, seed=1, record=record)
        courses = [game.course for game in replay_file(record)]
        return [
            (each["hands"], own) for each, own in zip(tricksim.replay(record), courses, strict=True)
        ]


def draw_games(chance, preset, count):
    """Return so many whole games, and sometimes an unfinished one after them."""
    players, games = chance.choice(TABLES[preset]), []
    sides = 2 if preset == "spades-plain" else players
    club = chance.sample(NAMES, sides + chance.choice((0, 0, 1, 2)))
    for number in range(count + (chance.random() < 0.3)):
        hands, course = chance.choice(_played(preset, players))
        hands = hands[: len(hands) if number < count else max(len(hands) // 2, 1)]
        winners = [[seat % sides for seat in own.get("trick_winners", ())] for own in course]
        seated = sorted(chance.sample(range(len(club)), sides))
        game = Game(
            names=[club[place] for place in seated],
            scores=[hand["scores"] for hand in hands],
            sizes=list(map(len, winners)),
            bids=[hand.get("bids") for hand in hands],
            tricks=[[own.count(side) for side in range(sides)] for own in winners],
            is_over=number < count,
        )
        games.append(game)
    return games


class Writer:
    """Its `style` has every choice that was drawn, for the message of a failing test."""

    def __init__(self, chance, preset):
        self.chance, self.preset, pick = chance, preset, chance.choice
        layouts = ["wide"] * 5 + ["long", "long", "finals"]
        layouts += {"oh-hell": ["bids", "only bids", "pairs"], "spades-plain": ["league"]}.get(
            preset, []
        )
        self.style = {
            "layout": pick(layouts),
            "totals": chance.random() < 0.4,
            "columns": chance.sample(["date", "game", "hand", "size", "dealer"], pick(range(4))),
            "words": pick(range(3)),
            "between": pick([None, None, "gap", "header"]),
            "sum": pick([None, None, "", "Total", "Sum"]),
            "grand sum": chance.random() < 0.2,
            "absent": pick(["", "", "-", "x"]),
            "zero": "" if "hearts" in preset and chance.random() < 0.2 else "0",
            "negative": pick(["-{}", "-{}", "({})", "{}-", "\N{MINUS SIGN}{}"]),
            "tenths": preset == "call-break" and chance.random() < 0.7,
            "title": chance.random() < 0.3,
            "file": pick([",", ",", ";", "\t", "xlsx"]),
        }

    def number(self, value):
        text = f"{abs(value) / 10:g}" if self.style["tenths"] else str(abs(value))
        return self.style["negative"].format(text) if value < 0 else text

    def columns(self, needed=()):
        own = dict.fromkeys([*needed, *self.style["columns"]])
        return [each for each in own if each != "size" or self.preset == "oh-hell"]

    def headings(self, columns):
        words = {
            "date": ("Date", "Dato", "Fecha"),
            "game": ("Game", "Spill", "Partida"),
            "hand": ("Hand", "Runde", "Mano"),
            "size": ("Cards", "Kort delt", "Cartas"),
            "dealer": ("Dealer", "Giver", "Reparte"),
        }
        return [words[each][self.style["words"]] for each in columns]

    def labels(self, columns, game, number, hand):
        known = {"date": f"2026-03-{number // 2 + 1:02}", "game": number + 1, "hand": hand + 1}
        known |= {"size": game.sizes[hand], "dealer": game.names[hand % len(game.names)]}
        return [known[each] for each in columns]

    def numbers(self, game):
        def added(totals, scores):
            return [total + score for total, score in zip(totals, scores, strict=True)]

        return (
            list(itertools.accumulate(game.scores, added)) if self.style["totals"] else game.scores
        )

    def wide(self, games):
        style, columns = self.style, self.columns()
        club = list(dict.fromkeys(name for game in games for name in game.names))
        parts = {"bids": [" bid", " took", ""], "only bids": [" bid", " won"]}.get(
            style["layout"], [""]
        )
        header = [*self.headings(columns), *(name + part for name in club for part in parts)]
        rows, has_sums = [header], style["layout"] == "wide"

        def cells(names, values):
            own = dict(zip(names, values, strict=True))
            return [cell for name in club for cell in own.get(name, [style["absent"]] * len(parts))]

        def sum_row(names, totals):
            labels = [style["sum"] or "", *[""] * len(columns)][: len(columns)]
            return [*labels, *cells(names, [[self.number(each)] for each in totals])]

        for number, game in enumerate(games):
            rows += {"gap": [[]], "header": [header]}.get(style["between"], []) if number else []
            for hand, numbers in enumerate(self.numbers(game)):
                values = [self.cells(game, hand, side, each) for side, each in enumerate(numbers)]
                rows.append([*self.labels(columns, game, number, hand), *cells(game.names, values)])
            if has_sums and style["sum"] is not None and game.is_over:
                rows.append(sum_row(game.names, game.totals))
        if has_sums and style["grand sum"] and games[-1].is_over:
            results = [dict(zip(game.names, game.totals, strict=True)) for game in games]
            rows.append(sum_row(club, [sum(own.get(name, 0) for own in results) for name in club]))
        return rows

    def cells(self, game, hand, side, number):
        layout = self.style["layout"]
        if layout == "wide":
            return [self.number(number) if number or self.style["totals"] else self.style["zero"]]
        bid, tricks = game.bids[hand][side], game.tricks[hand][side]
        forms = {"bids": [bid, tricks, self.number(number)], "only bids": [bid, tricks]}
        return forms.get(layout, [f"{bid}/{tricks}"])

    def long(self, games):
        columns = [each for each in self.columns(["game", "hand"]) if each != "dealer"]
        rows = [
            [*self.labels(columns, game, number, hand), name, self.number(each)]
            for number, game in enumerate(games)
            for hand, numbers in enumerate(self.numbers(game))
            for name, each in zip(game.names, numbers, strict=True)
        ]
        if self.style["words"] < 2 and self.chance.random() < 0.3:
            self.chance.shuffle(rows)
        words = [["Player", "Score"], ["Spiller", "Poeng"], ["Jugador", "Puntos"]]
        return [[*self.headings(columns), *words[self.style["words"]]], *rows]

    def finals(self, games):
        club = list(dict.fromkeys(name for game in games for name in game.names))
        is_league, columns = self.style["layout"] == "league", self.columns()[:1]
        columns = [each for each in columns if each in ("date", "game")]
        rows = [[*self.headings(columns), *(["Home", "Away"] * 2 if is_league else club)]]
        for number, game in enumerate(games):
            totals = dict(zip(game.names, map(self.number, game.totals), strict=True))
            in_columns = [totals.get(name, self.style["absent"]) for name in club]
            own = [*totals, *totals.values()] if is_league else in_columns
            labels = {"date": f"2026-03-{number + 1:02}", "game": number + 1}
            rows.append([*map(labels.get, columns), *own])
        return rows

    def write(self, games, folder):
        """Write the sheet. Return its path, and the games that it shows."""
        layout, has_finals = self.style["layout"], self.style["layout"] in ("finals", "league")
        games = [game for game in games if game.is_over or not has_finals]
        rows = (self.finals if has_finals else self.long if layout == "long" else self.wide)(games)
        rows = [["Our club"], [], *rows] if self.style["title"] else rows
        if self.style["file"] == "xlsx":
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append([int(n) if str(n).isdigit() else n for n in row])
            book.save(path := Path(folder, "sheet.xlsx"))
        else:
            with (path := Path(folder, "sheet.csv")).open(
                "w", newline="", encoding="utf-8"
            ) as file:
                csv.writer(file, delimiter=self.style["file"]).writerows(rows)
        return path, games
