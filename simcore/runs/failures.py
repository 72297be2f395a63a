"""The error for a game of a run that has halted, with a command that plays it again."""

from simcore.errors import InputError, RuleError, StrategyError, TricksimError
from simcore.games.layouts import CountedGame
from simcore.players.failures import describe_failure
from simcore.players.seating import MOVE_TIMEOUT, PlayerOptions, SeatedPlayers
from simcore.rules.faults import raise_kept
from simcore.runs.commands import command_line, flagged, gift_words, rule_words
from simcore.runs.experiment import Arm


def halted_game(
    arm: Arm, game: CountedGame, players: SeatedPlayers, options: PlayerOptions
) -> TricksimError:
    block, order = divmod(game.number, len(arm.seatings))
    lineup = [arm.entrants[entrant] for entrant in arm.seatings[order]]
    words: list[object] = ["run", *rule_words(arm.rules)]
    words += flagged("-p", (strategy.name for strategy in lineup))
    if arm.single_hands:
        words += ["--hands", 1]
    words += [*gift_words(arm.gifts), "--seed", arm.seed]
    words += ["--only-game", f"{block + arm.first_game[0]}.{order + arm.first_game[1]}"]
    if arm.trainings > 1:
        words += ["--trainings", arm.trainings]
    if options.python:
        words.append("--python")
    if options.move_timeout != MOVE_TIMEOUT:
        words += ["--move-timeout", options.move_timeout]
    again = f"\n  Play this game again: {command_line(*words)}"
    try:
        raise_kept()
    except RuleError as error:
        return RuleError(f"{error}{again}")
    if not game.lineup.has_refused and arm.gifts and arm.rules.book.redeals:
        return InputError("--give makes every deal a misdeal under these rules; give other cards")
    if not game.lineup.has_refused:
        return TricksimError("the engine failed; this is a fault in tricksim")
    strategy, move = lineup[game.state.to_move], game.lineup.refused_move
    return StrategyError(
        describe_failure(strategy, move, game.state, arm.rules.family, players) + again
    )
