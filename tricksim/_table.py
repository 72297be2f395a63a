"""A person plays a game in the terminal."""

import functools
import gzip
import json
import pathlib
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from simcore.engine.notation import compass_names
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, brief
from simcore.fields import seat_reader
from simcore.files import check_spared, check_writable, is_stream, read_path, write_named_file
from simcore.formats import Json
from simcore.players import sources
from simcore.players.networks import Adapter
from simcore.players.specs import LEARNED, check_can_play, read_strategy
from simcore.rules.ruleset import RulesSource
from simcore.runs.outputs import is_packed
from simcore.studies.judging.advice import Adviser
from simcore.text import as_name, printable
from tricksim._advice import review
from tricksim._game import Game
from tricksim._options import (
    Changes,
    Spec,
    Specs,
    files_of,
    listed_specs,
    read_strategies,
    seat_others,
)
from tricksim._rating import rate_person
from tricksim._reports.games import seat as shown
from tricksim._reports.kinds.advice import advice_findings
from tricksim._reports.outline import outline
from tricksim._reports.output.progress import progress_bar
from tricksim._reports.output.terminal import as_text, is_terminal, say

_HINT_SAMPLES = 1000


def play(
    rules: RulesSource = DEFAULT_PRESET,
    players: Specs = "casual",
    *,
    set: Changes | None = None,
    seat: int | str = 0,
    seed: int | str | None = None,
    record: Path | None = None,
    force: bool = False,
    name: str = "you",
) -> dict[str, Any]:
    """Play at the terminal, with `players` in the other seats. Returns the game's record.

    The record has the person under `name`, by which `rate` finds that person's games.
    """
    game = Game(rules, set=set, seed=seed)
    path = None if record is None else read_path(record, "--record")
    strategies = read_strategies(players)
    if path:
        check_spared(files_of(game._stepper.rules, *strategies), [path], "--record")
        check_writable(path, overwrite=force)
    check_can_play(strategies, game._stepper.family)
    if not name.strip() or as_name(name) in (as_name(each.name) for each in strategies):
        raise InputError(f"--name must tell you from the other players; not {brief(name)}")
    size = game.view().rules.players
    seated = list(zip([each.name for each in strategies], listed_specs(players), strict=True))
    own = seat_reader(size)(seat)
    lineup = seat_others(seated, size, own)
    with progress_bar() as show:
        adapter = Adapter(show=show)
        for strategy in strategies:  # so that any adapting is done now, with a progress bar
            adapter.equip(strategy, game._stepper.rules)
    # If a learned player is seated, hints, the review and the rating use that player, not `expert`.
    others = next((each.name for each in strategies if sources.uses_network(each.origin)), LEARNED)
    table = _Table(game, lineup, others, path, name.strip())
    table.play()
    played = table.record()
    if path:
        say(f"Saved in {path}." if played["hands"] else "No hand is over, so nothing is saved.")
    if table.was_interrupted:
        raise KeyboardInterrupt
    python_file = rules if game._stepper.rules.file else None
    question = "Review your play? You also get your rating. (yes or no)"
    if played["hands"] and (_ask(question) or "").lower() in ("y", "yes"):
        say(review(played, seat=own, rules=python_file, others=others, seed=game.seed))
        rating = rate_person(played, game._stepper.rules, name, read_strategy(others), game.seed)
        # Its tables would name expert's moves, beside the better ones that the review has found.
        say(f"\n{as_text(replace(outline(rating.data), tables=[]))}")
    return played


def named_record(game: Game, players: list[str], own: int) -> dict[str, Any]:
    """Return the record of a person's game, in which the seats keep the names that they had."""
    names = compass_names(len(players), own)
    names[own] = names[own] if as_name(players[own]) == as_name(names[own]) else players[own]
    return game.record() | {"players": players, "seat_names": names}


def _ask(question: str) -> str | None:
    """Return what the person types, or None when the input has ended."""
    say(f"{question}: ", end="")
    line = sys.stdin.readline()
    if not (line.endswith("\n") and is_terminal(sys.stdin)):
        say()
    return line.strip() if line else None


class _Table:
    """`lineup` has each strategy's name and spec, and None for the person."""

    def __init__(
        self,
        game: Game,
        lineup: list[tuple[str, Spec] | None],
        others: str,
        path: pathlib.Path | None,
        person: str,
    ) -> None:
        self._game, self._others, self._path, self._person = game, others, path, person
        self._lineup = [each[0] if each else None for each in lineup]
        self._specs = [each[1] if each else None for each in lineup]
        self._rules = game._stepper.rules
        self._display = self._rules.family.display
        self._help = f"{self._display.typing_help}\nYou can also type hint, undo or quit."
        self._names = compass_names(len(lineup), lineup.index(None))
        self._earlier: list[Game] = []
        self._is_saved = self.was_interrupted = False

    def record(self) -> dict[str, Any]:
        players = [spec or self._person for spec in self._lineup]
        return named_record(self._game, players, self._lineup.index(None))

    def play(self) -> None:
        seated = zip(self._names, self._lineup, strict=True)
        others = ", ".join(f"{name} is {printable(spec)}" for name, spec in seated if spec)
        say(f"{printable(self._rules.name)}, seed {self._game.seed}. {others}.\n{self._help}")
        try:
            while not self._game.is_over:
                spec = self._specs[self._game.to_move or 0]
                if spec is not None:
                    self._move(self._game.move_of(spec))
                elif not self._take_turn():
                    return
            sides, won = self._rules.sides, self._game.winners
            winners = [name for seat, name in enumerate(self._names) if seat % sides in won]
            say(click.style(f"\nThe game is over. It goes to: {' and '.join(winners)}.", bold=True))
        except KeyboardInterrupt:
            self.was_interrupted = True
            say()
        finally:
            self._save()

    def _save(self) -> None:
        record = self.record()
        if self._path and (record["hands"] or self._is_saved):
            content = (json.dumps(record) + "\n").encode()
            packed = gzip.compress(content) if is_packed(self._path) else content
            write_named_file(self._path, packed)
            self._is_saved = True

    def _take_turn(self) -> bool:
        """Ask the person until a move is made. Returns False if the person has left."""
        game = self._game
        view = game.view()
        asked = self._rules.family.notation.question(view, game._state.decision)
        stage = self._display.stage(view, asked) or f"{self._names[view.dealer]} dealt"
        heading = f"\nHand {view.hand_number + 1}, {stage}{self._display.remark(asked)}"
        say(click.style(heading, bold=True))
        prompt = shown.in_colour(self._display.prompt(view, asked, self._names))
        say("\n".join(shown.table_lines(view, asked, self._names)))
        while (typed := _ask(prompt)) is not None:
            command = as_name(typed)
            if command in ("quit", "exit"):
                break
            if command == "hint":
                say(self._hint())
            elif command == "undo" and self._earlier:
                self._game = self._earlier.pop()
                return True
            elif command == "undo":
                say("There is no move of yours to take back.")
            elif command in ("help", "?") or not (typed or len(game.legal) == 1):
                say(self._help)
            elif self._try(typed or str(game.legal[0]), asked):
                return True
        return False

    def _try(self, typed: str, asked: Json) -> bool:
        before, meant = self._game.copy(), self._display.as_meant(typed, self._game.view(), asked)
        if meant != typed:
            say(f"A plain {typed} is taken as {meant} here.")
        try:
            self._move(meant)
        except InputError as error:
            say(f"Not that: {printable(str(error))}.")
            return False
        self._earlier.append(before)
        return True

    @functools.cached_property
    def _adviser(self) -> Adviser:
        with progress_bar() as show:
            return Adviser(self._rules, read_strategy(self._others), Adapter(show=show))

    def _hint(self) -> str:
        found = self._adviser.advise(self._game._state, _HINT_SAMPLES, self._game.seed, True)
        return shown.in_colour(" ".join(advice_findings(found)))

    def _move(self, move: Any) -> None:
        """Make a move, and tell what the whole table sees come of it."""
        game, stepper = self._game, self._game._stepper
        before, ask, hands_over = game.view(), game.ask or "", stepper.hands_over
        game.apply(move)
        if told := self._display.narrate(before, ask, move, stepper, self._names):
            say(shown.in_colour(told))
        if stepper.hands_over > hands_over:
            self._show_scores(stepper.finished_hands()[-1])
            if self._path and not is_stream(self._path):  # a pipe gets the game once, at the end
                self._save()

    def _show_scores(self, logged: Json) -> None:
        say(click.style(f"\nHand {logged['hand_number'] + 1} is over.", bold=True))
        for side in range(self._rules.sides):
            who = " and ".join(self._names[side :: self._rules.sides])
            say(f"  {who}: {logged['scores'][side]:+}, which makes {logged['totals'][side]}")
