"""Command lines that repeat what was played, such as the game in which a strategy failed."""

from collections.abc import Iterable

from simcore.engine.counting import CountedGame
from simcore.engine.course import raise_kept
from simcore.errors import InputError, RuleError, StrategyError, TricksimError
from simcore.machine import shell_line
from simcore.players.asking import describe_failure
from simcore.players.compiling import MOVE_TIMEOUT, PlayerOptions
from simcore.players.seating import SeatedPlayers
from simcore.players.specs import Strategy, objects_among
from simcore.rules.ruleset import RuleSet
from simcore.runs.experiment import Arm


def rule_words(rules: RuleSet) -> list[str]:
    name, settings = rules.as_typed()
    return [name, *flagged("--set", (f"{key}={value}" for key, value in settings.items()))]


def gift_words(gifts: Iterable[Iterable[str]]) -> list[str]:
    return flagged(
        "--give", (f"{seat}:{' '.join(cards)}" for seat, cards in enumerate(gifts) if cards)
    )


def flagged(flag: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (flag, str(value))]


def optional(flag: str, value: object, default: object = None) -> list[str]:
    """Return the words for an option, unless it has its default. True is a flag by itself."""
    if value is False or value is None or value == default:
        return []
    return [flag] if value is True else [flag, str(value)]


def command_line(*words: object) -> str:
    return shell_line(["tricksim", *map(str, words)])


def halted_game(
    arm: Arm, game: CountedGame, players: SeatedPlayers, options: PlayerOptions, cause: str = ""
) -> TricksimError:
    """`cause` says what a strategy did, if Python saw that itself."""
    block, order = divmod(game.number, len(arm.seatings))
    lineup = [arm.entrants[entrant] for entrant in arm.seatings[order]]
    again = _how_to_repeat(arm, lineup, block, order, options)
    if cause:
        return StrategyError(cause + again)
    try:
        raise_kept()
    except RuleError as error:
        return RuleError(f"{error}{again}")
    if not game.lineup.has_refused and arm.gifts and arm.rules.book.redeals:
        return InputError("--give makes every deal a misdeal under these rules; give other cards")
    if not game.lineup.has_refused:
        return TricksimError("the engine failed; this is a fault in tricksim")
    strategy, move = lineup[game.state.to_move], game.lineup.refused_move
    return StrategyError(describe_failure(strategy, move, game.state, players) + again)


def _how_to_repeat(
    arm: Arm, lineup: list[Strategy], block: int, order: int, options: PlayerOptions
) -> str:
    game = f"{block + arm.first_game[0]}.{order + arm.first_game[1]}"
    if any(strategy.stand_in for strategy in lineup):
        return ""
    if objects_among(lineup):
        names = ", ".join(strategy.name for strategy in lineup)
        length = ", hands=1" * arm.single_hands
        call = f'players=[{names}], seed={arm.seed}{length}, only_game="{game}"'
        return f"\n  Play this game again: run with {call}"
    words: list[object] = ["run", *rule_words(arm.rules)]
    words += flagged("-p", (strategy.name for strategy in lineup))
    if arm.single_hands:
        words += ["--hands", 1]
    words += [*gift_words(arm.gifts), "--seed", arm.seed]
    words += ["--only-game", game]
    if arm.trainings > 1:
        words += ["--trainings", arm.trainings]
    if options.python:
        words.append("--python")
    if options.move_timeout != MOVE_TIMEOUT:
        words += ["--move-timeout", options.move_timeout]
    return f"\n  Play this game again: {command_line(*words)}"
