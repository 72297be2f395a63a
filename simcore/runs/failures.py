"""The error for a game of a run that has halted, with a command that plays it again."""

from simcore.errors import StrategyError, TricksimError
from simcore.games.layouts import CountedGame
from simcore.players.failures import describe_failure
from simcore.players.seating import MOVE_TIMEOUT, PlayerOptions, SeatedPlayers
from simcore.runs.commands import command_line, flagged, setting_words
from simcore.runs.experiment import Arm


def halted_game(
    arm: Arm, game: CountedGame, players: SeatedPlayers, options: PlayerOptions
) -> TricksimError:
    if not game.lineup.has_refused:
        return TricksimError("the engine failed; this is a fault in tricksim")
    block, order = divmod(game.number, len(arm.seatings))
    lineup = [arm.entrants[entrant] for entrant in arm.seatings[order]]
    words: list[object] = ["run", arm.rules.base, *setting_words(arm.rules)]
    words += flagged("-p", (strategy.name for strategy in lineup))
    if arm.single_hands:
        words += ["--hands", 1]
    words += ["--seed", arm.seed]
    words += ["--only-game", f"{block + arm.first_game[0]}.{order + arm.first_game[1]}"]
    if arm.trainings > 1:
        words += ["--trainings", arm.trainings]
    if options.python:
        words.append("--python")
    if options.move_timeout != MOVE_TIMEOUT:
        words += ["--move-timeout", options.move_timeout]
    strategy, move = lineup[game.state.to_move], game.lineup.refused_move
    failure = describe_failure(strategy, move, game.state, arm.rules.family, players)
    return StrategyError(f"{failure}\n  Play this game again: {command_line(*words)}")
