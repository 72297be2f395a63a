"""The games that people are playing. Each is on disk before its browser hears of a move.

A browser gets only the question that its seat is asked, what the whole table has seen, and the
hands that are over.
"""

import copy
import json
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from flask import abort

from simcore import limits as engine_limits
from simcore.cards.symbols import with_symbols
from simcore.engine.notation import PERSON, compass_names
from simcore.errors import InputError
from simcore.fields import Fields, parse_json
from simcore.files import write_named_file
from simcore.formats import Json
from simcore.records.reading import read_rules_field
from simcore.results.common import Answer
from simcore.rules.ruleset import RuleSet
from simcore.text import capitalised, listed
from tricksim._app import limits
from tricksim._game import Game
from tricksim._table import named_record

SEAT = 0  # the person's
LEVELS = ("novice", "casual", "expert", "master")
_LIVE, _RECORDS = "games", "records"


class Sitting(msgspec.Struct):
    """What the app keeps of a game, under `app` in the JSON of `Game.save()`."""

    title: str
    level: str
    hands_seen: int = 0  # how many hands' scores the person has closed
    undo_to: list[int] = []
    is_over: bool = False


class LiveGame:
    """One person's game against the bots. Call its methods only while holding `lock`."""

    def __init__(self, data: Path, name: str, game: Game, sitting: Sitting) -> None:
        self.name, self.lock, self.record_file = name, threading.Lock(), f"{_RECORDS}/{name}.jsonl"
        self._data, self._game, self._sitting = data, game, sitting
        self.rules: RuleSet = game._stepper.rules
        self._names = compass_names(self.rules["players"], SEAT)

    @property
    def _is_between_hands(self) -> bool:
        return self._game._stepper.hands_over > self._sitting.hands_seen

    @property
    def _turn(self) -> int:
        return len(self._game._moves())

    def record(self) -> Json:
        others = [self._sitting.level] * (self.rules["players"] - 1)
        return named_record(self._game, [PERSON.lower(), *others], SEAT)

    def question(self) -> Json:
        """Return what the person is asked, without its seed, which follows from the game's."""
        if self._is_between_hands:
            raise InputError("this hand is over")
        return {
            key: each for key, each in self._game.question().items() if key not in ("seed", "rules")
        }

    def change(self, turn: int | None, step: Callable[[], list[Json]]) -> Json:
        """Take a step, let the others move, and save. If any of that fails, nothing has changed.

        `turn` is that of the position which the person saw, so that a second tap does no harm.
        """
        if turn is not None and turn != self._turn:
            abort(409, "The game has moved on, perhaps in another window.")
        game, sitting = self._game.copy(), copy.deepcopy(self._sitting)
        try:
            events = step()
            while not self._is_between_hands and self._game.to_move != SEAT:
                events.append(self._make(self._game.move_of(self._sitting.level)))
            self._save(has_new_hand=self._game._stepper.hands_over > game._stepper.hands_over)
        except BaseException:
            self._game, self._sitting = game, sitting
            raise
        return self.shown() | {"events": [each for each in events if len(each) > 1]}

    def move(self, move: Answer) -> list[Json]:
        asked = self.question()
        if isinstance(move, str):
            move = self.rules.family.display.as_meant(move, self._game.view(), asked)
        self._sitting.undo_to.append(self._turn)
        try:
            return [self._make(move)]
        except InputError as error:
            raise InputError(
                with_symbols(str(error)).replace(f"seat {SEAT} ", "your seat ", 1)
            ) from None

    def undo(self) -> list[Json]:
        if self._is_between_hands or not self._sitting.undo_to:
            raise InputError("there is no move of yours to take back in this hand")
        earlier = json.loads(self._game.save())
        del earlier["moves"][self._sitting.undo_to.pop() :]
        self._game = Game.load(json.dumps(earlier))
        return []

    def go_on(self) -> list[Json]:
        """Start the next hand, now that the person has seen the last hand's scores."""
        if self._game.is_over or not self._is_between_hands:
            raise InputError("there is no next hand to go on to")
        self._sitting.hands_seen, self._sitting.undo_to = self._game._stepper.hands_over, []
        return []

    def _make(self, move: Answer) -> Json:
        """Make a move, and return what the whole table sees of it."""
        game, display = self._game, self.rules.family.display
        before, ask = game.view(), game.ask or ""
        game.apply(move)
        event = {"seat": before.seat, **display.cards_seen(before, ask, move, game._stepper)}
        if told := display.narrate(before, ask, move, game._stepper, self._names):
            event["text"] = with_symbols(told).replace("_", " ")
        return event

    def _save(self, has_new_hand: bool) -> None:
        self._sitting.is_over = self._game.is_over
        if has_new_hand:
            write_named_file(
                self._data / self.record_file, (json.dumps(self.record()) + "\n").encode()
            )
        saved = json.loads(self._game.save()) | {"app": msgspec.to_builtins(self._sitting)}
        write_named_file(self._data / _LIVE / f"{self.name}.json", json.dumps(saved).encode())

    def shown(self) -> Json:
        """Return the game as the person's browser may know it."""
        game, sides, hands = self._game, self.rules.sides, self._game._stepper.finished_hands()
        shown: Json = {
            "id": self.name,
            "title": self._sitting.title,
            "level": self._sitting.level,
            "turn": self._turn,
            "names": self._names,
            "sides": [listed(self._names[side::sides]) for side in range(sides)],
            "scores": [hand["scores"][:sides] for hand in hands],
            "totals": game.totals,
            "winners": game.winners,
        }
        if game.is_over:
            shown["seed"] = str(game.seed)
        if self._is_between_hands:
            scoring = self.rules.family.display.scoring(hands[-1], self.rules.book)
            return shown | {"outcomes": [self._by_name(each) for each in scoring["outcomes"]]}
        return shown | self._position()

    def _by_name(self, text: str) -> str:
        for seat, name in enumerate(self._names):
            text = text.replace(f"seat {seat} ", f"{name} ")
        return text.replace(f"{PERSON} made its", "you made your").replace(
            f"{PERSON} missed its", "you missed your"
        )

    def _position(self) -> Json:
        view, asked, display = self._game.view(), self.question(), self.rules.family.display
        stage = display.stage(view, asked)
        facts = (display.seat_facts(view, asked, seat) for seat in range(len(self._names)))
        return {
            "question": asked,
            "hand": display.arranged(asked["hand"]),
            "heading": with_symbols(
                f"Hand {view.hand_number + 1}{', ' if stage else ''}{stage}{display.remark(asked)}"
            ),
            "task": capitalised(with_symbols(display.task(view, asked, self._names))),
            "notes": list(map(with_symbols, display.private_notes(view, asked, self._names))),
            "facts": [{key: with_symbols(n) for key, n in own.items() if n} for own in facts],
            "can_undo": bool(self._sitting.undo_to),
        }


class LiveGames:
    """`check_ready` refuses rules whose code or players are not yet at hand."""

    def __init__(self, data: Path, check_ready: Callable[[RuleSet], None]) -> None:
        self._data, self._check_ready, self._lock = data, check_ready, threading.Lock()
        self._open: dict[str, LiveGame] = {}

    def _files(self) -> dict[str, Path]:
        """Return each game's file by its name, the latest first."""
        paths = sorted((self._data / _LIVE).glob("*.json"), key=lambda path: -path.stat().st_mtime)
        return {path.stem: path for path in paths}

    def listing(self) -> Iterator[Json]:
        for name, path in self._files().items():
            try:
                saved, sitting = _read(path)
            except InputError as error:
                yield {"id": name, "title": name, "problem": str(error), "is_over": False}
                continue
            about = {"title": sitting.title, "level": sitting.level, "is_over": sitting.is_over}
            yield {"id": name, **about, "hand": sitting.hands_seen + 1, "totals": saved["totals"]}

    def start(self, rules: RuleSet, title: str, level: str) -> LiveGame:
        self._check_ready(rules)
        with self._lock:
            games = list(self.listing())
            if sum(not each["is_over"] for each in games) >= limits.UNFINISHED_GAMES:
                abort(429, f"{limits.UNFINISHED_GAMES} games are unfinished. Delete one first.")
            for old in [each for each in games if each["is_over"]][limits.FINISHED_GAMES_LISTED :]:
                self._remove(old["id"])  # its record stays
            # A short seed could be found from the person's cards, and would show all the others.
            game = Game(rules.as_table(), seed=secrets.randbelow(engine_limits.SEED))
            name = f"{time.strftime('%Y-%m-%d')}-{secrets.token_hex(4)}"
            self._open[name] = LiveGame(self._data, name, game, Sitting(title, level))
            return self._open[name]

    def named(self, name: str) -> LiveGame:
        with self._lock:
            if name not in self._open:
                saved, sitting = _read(self._file_of(name))
                self._check_ready(Fields(saved, "a saved game").required("rules", read_rules_field))
                self._open[name] = LiveGame(self._data, name, Game.load(json.dumps(saved)), sitting)
            return self._open[name]

    def delete(self, name: str) -> None:
        with self._lock:
            self._remove(name)

    def _remove(self, name: str) -> None:
        self._file_of(name).unlink()
        self._open.pop(name, None)

    def _file_of(self, name: str) -> Path:
        return self._files().get(name) or abort(404, "There is no such game any more.")


def _read(path: Path) -> tuple[Any, Sitting]:
    try:
        saved = parse_json(path.read_text("utf-8-sig"))
        sitting = msgspec.convert(saved["app"], Sitting)
        # A level is never a file or a command.
        if sitting.level not in LEVELS or "totals" not in saved:
            raise ValueError
    except (LookupError, TypeError, ValueError, OSError):
        raise InputError(f"{_LIVE}/{path.name} is damaged, or is no game of the app") from None
    return saved, sitting
