"""Says what a strategy did wrong, where, and how to see it again."""

import ctypes

from simcore.engine.state import BID, BLIND, PASS, PLAY, Game
from simcore.engine.view import View
from simcore.errors import InputError, StrategyError, TricksimError
from simcore.native.primitives import FAILED
from simcore.notation import card_names
from simcore.players import protocol
from simcore.players.callbacks import AnswerError, copy_view
from simcore.players.seating import PlayerOptions, Seating, python_decider
from simcore.players.sources import describe_exception
from simcore.players.specs import Strategy
from simcore.runs.commands import command_line, flagged, setting_words
from simcore.runs.experiment import Arm


def strategy_failure(arm: Arm, game: Game, seating: Seating, options: PlayerOptions) -> Exception:
    if not game.refusal.happened:
        return TricksimError("the engine failed; this is a fault in tricksim")
    block, order = divmod(game.number, len(arm.seatings))
    lineup = [arm.entrants[entrant] for entrant in arm.seatings[order]]
    seat, decision = game.refusal.seat, game.refusal.decision
    view = copy_view(ctypes.addressof(game.table), ctypes.addressof(game.seats[seat]))
    if game.refusal.answer == FAILED:
        error = seating.callbacks.error or _raise_again(lineup[seat], decision, view)
        deed = _raised(error, lineup[seat])
    else:
        deed = f"answered {_answer_text(game.refusal.answer, decision)}, which is not legal"
    again = command_line(
        *("run", arm.rules.base, *setting_words(arm.rules)),
        *flagged("-p", (strategy.name for strategy in lineup)),
        *("--hands", 1) * arm.single_hands,
        *(
            "--seed",
            arm.seed,
            "--only-game",
            f"{block + arm.first_game[0]}.{order + arm.first_game[1]}",
        ),
        *("--python",) * options.python,
        *("--move-timeout", options.move_timeout)
        * (options.move_timeout != PlayerOptions.move_timeout),
    )
    return StrategyError(
        f"the strategy {lineup[seat].name} {deed}\n"
        f"  Position: {_position(view, decision)}\n"
        f"  Play this game again: {again}"
    )


def _raise_again(strategy: Strategy, decision: int, view: View) -> BaseException | None:
    """Compiled code loses its exception; the same function as plain Python shows it."""
    decide, view.params = python_decider(strategy, decision)
    try:
        decide(view)
    except Exception as error:
        return error
    return None


def _raised(error: BaseException | None, strategy: Strategy) -> str:
    if error is None:
        return "raised an exception in compiled code (add --python to see it)"
    if isinstance(error, AnswerError):
        return str(error)
    return f"raised {describe_exception(error, strategy.origin)}"


def _answer_text(answer: int, decision: int) -> str:
    try:
        name = protocol.move_name(answer, decision)
    except InputError:
        name = card_names(answer) if answer > 0 else str(answer)
    if isinstance(name, list):
        return " ".join(name) or "no card"
    return str(name)


def _position(view: View, decision: int) -> str:
    asked = protocol.question(view, decision)
    task = {
        PLAY: f"play to trick {view.trick_number + 1}",
        PASS: f"pass {view.count}",
        BID: "bid",
        BLIND: "bid blind",
    }.get(decision, "draw")
    on_table = [card for _, card in asked["plays"][view.play_count - view.position :]]
    lists = {"holding": asked["hand"], "on the table": on_table, "legal": asked["legal"]}
    parts = [f"{label}: {' '.join(map(str, items))}" for label, items in lists.items() if items]
    return "; ".join([f"hand {view.hand_number + 1}, seat {view.seat} to {task}", *parts])
