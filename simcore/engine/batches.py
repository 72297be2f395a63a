"""Many games at once, each of which is played until a seat waits for Python.

A `Batch` counts its games for a run with `choose` or a table of decisions. `Episodes` are the games
of an environment.
"""

import functools
from typing import Annotated, Any

from simcore.cards.sets import NO_CARD, Cards, each, only_if
from simcore.compiler.primitives import count_bits
from simcore.compiler.structs import Array, Struct, struct
from simcore.compiler.units import Unit
from simcore.engine.counting import CountedGame
from simcore.engine.course import pass_the_deal, set_keys, start_game, start_hand
from simcore.engine.kernel import Job, finish_game, finish_hand, game_unit, start_next_game
from simcore.engine.lineup import (
    DEFER,
    MOST_CHOOSERS,
    WAITING,
    HaltError,
    Lineup,
    Player,
    answer,
    make_move,
    play_on,
    take_seat,
)
from simcore.engine.observing import Observations
from simcore.engine.state import NO_DECISION, NOBODY, State, each_seat, edge

MOST_ACTIONS_IN_A_MOVE = 13


@struct
class Decided(Struct):
    game: int
    hand_number: int
    seat: int
    decision: int
    action: int


class DecisionLog(Struct):
    """The actions that were taken, with a row of observations for each."""

    rows: Observations
    entries: Array[Decided]
    size: int  # 0 for no log
    count: int


class BatchGame(Struct):
    game: CountedGame
    is_playing: bool
    chooser: int  # the one that it waits for, or NOBODY
    picked: Cards


class Batch(Struct):
    """Each game that waits gets a row, in their order. The next call brings an action for each."""

    job: Array[Job]
    games: Array[BatchGame]
    size: int
    rows: Observations
    choosers: Array[int]  # by row
    actions: Array[int]  # by row
    fallbacks: Array[Player]  # by chooser
    decisions: DecisionLog
    playing: int  # how many games are not over
    current: int  # the game that is being played, or that has failed

    def next_move(self, state: State) -> tuple[bool, int]:
        seated = self.games[self.current]
        if self.job[0].game.lineup.stop[0]:
            raise HaltError
        if not _has_room(self):
            return False, 0
        _, move = seated.game.lineup.next_move(state)
        if WAITING <= move < WAITING + MOST_CHOOSERS:
            seated.chooser = move - WAITING
        elif self.decisions.size:
            _log_decision(self.decisions, seated.game, move)
        return seated.chooser == NOBODY, move

    def next_hand(self, state: State) -> bool:
        job, seated = self.job[0], self.games[self.current]
        if not _has_room(self):
            return False
        if seated.is_playing:
            finish_hand(job, seated.game)
            if state.winners:
                finish_game(job, seated.game)
            else:
                pass_the_deal(state.table)
        if state.winners or not seated.is_playing:
            seated.is_playing = job.next_game < job.end_game
            if not seated.is_playing:
                return False
            start_next_game(job, seated.game)
        start_hand(state)
        return True


def _add_action(rows: Observations, state: State, picked: Cards, action: int) -> tuple[int, bool]:
    """Return the move so far, and whether it is whole."""
    move = picked | rows.move_of(state.decision, action)
    return move, not rows.wants_more(state.table, state.seats[state.to_move], state.decision, move)


def _log_decision(log: DecisionLog, game: CountedGame, move: int) -> None:
    """Log a move, with an entry for each card of a set.

    An illegal move ends the run, so its entries are never read.
    """
    state, picked = game.state, NO_CARD
    if not state.table.picks_cards(state.decision):
        _log_action(log, game, move, picked)
        return
    for card in each(move & state.seats[state.to_move].legal):
        if count_bits(picked) < MOST_ACTIONS_IN_A_MOVE:
            _log_action(log, game, card, picked)
            picked |= card


def _log_action(log: DecisionLog, game: CountedGame, move: int, picked: Cards) -> None:
    state, entry = game.state, log.entries[log.count]
    log.rows.observe(log.count, state.table, state.seats[state.to_move], state.decision, picked)
    entry.game, entry.hand_number = game.number, state.table.hand_number
    entry.seat, entry.decision = state.to_move, state.decision
    entry.action = log.rows.action_of(state.decision, move)
    log.count += 1


def _take_action(batch: Batch, seated: BatchGame, action: int) -> None:
    """Make the action that Python chose. Python has checked that it is legal, or DEFER."""
    game, state = seated.game, seated.game.state
    if action == DEFER:
        own, fallback = state.seats[state.to_move], batch.fallbacks[seated.chooser]
        take_seat(own, fallback)
        move = answer(state, fallback, state.to_move, state.decision)
        take_seat(own, game.lineup.players[state.to_move])
        if batch.decisions.size:
            _log_decision(batch.decisions, game, move)
    else:
        move, is_whole = _add_action(batch.rows, state, seated.picked, action)
        if batch.decisions.size:
            _log_action(batch.decisions, game, move ^ seated.picked, seated.picked)
        if not is_whole:
            seated.picked = move
            return
    seated.chooser, seated.picked = NOBODY, NO_CARD
    make_move(state, game.lineup, move)


def _has_room(batch: Batch) -> bool:
    """Whether the logs have room for this game's next move, and for one of every other's."""
    job, log = batch.job[0], batch.decisions
    for_hands = not job.log_size or job.log_count < job.log_size
    return for_hands and (
        not log.size or log.count + MOST_ACTIONS_IN_A_MOVE * (batch.size + 1) <= log.size
    )


def play_batch(batch: Batch) -> int:
    """Play every game as far as it goes. Returns how many of them wait for an action."""
    answered = waiting = batch.playing = 0
    for number in range(batch.size):
        seated, state, batch.current = batch.games[number], batch.games[number].game.state, number
        if seated.chooser != NOBODY:
            _take_action(batch, seated, batch.actions[answered])
            answered += 1
        if seated.chooser == NOBODY:
            play_on(state, batch, seated.game.lineup)
        batch.playing += seated.is_playing
        if seated.chooser != NOBODY:
            own = state.seats[state.to_move]
            batch.rows.observe(waiting, state.table, own, state.decision, seated.picked)
            batch.choosers[waiting] = seated.chooser
            waiting += 1
    return waiting


class Episode(Struct):
    """One game after another, dealt as the blocks of a run with these keys."""

    state: State
    deal_key: int
    choice_key: int
    next_block: int
    picked: Cards


class Episodes(Struct):
    """The games of an environment. Its arrays have a row for each game."""

    games: Array[Episode]
    size: int
    lineup: Lineup
    is_learner: Annotated[Array[bool], each_seat]
    rewards_wins: bool
    observer: int  # a seat
    rows: Observations
    actions: Array[int]
    rewards: Array[float]  # by game, then by seat
    is_over: Array[bool]
    current: int  # the game that is being played, or that has failed

    def next_move(self, state: State) -> tuple[bool, int]:
        if self.is_learner[state.to_move]:
            return False, 0
        return self.lineup.next_move(state)

    def next_hand(self, state: State) -> bool:
        rules = state.table.rules
        for seat in range(rules.players):
            side = rules.side_of[seat]
            won = (state.winners >> side & 1) / max(count_bits(state.winners), 1)
            reward = won if self.rewards_wins else edge(rules, state.scores, side)
            self.rewards[self.current * rules.players + seat] += reward
        self.is_over[self.current] = state.winners != 0
        if not state.winners:
            pass_the_deal(state.table)
            start_hand(state)
        return not state.winners


def restart_episode(episodes: Episodes) -> int:
    """Start the next episode of the `current` game, and play until a learner is to move."""
    episode = episodes.games[episodes.current]
    state, block = episode.state, episode.next_block
    set_keys(state, episode.deal_key, episode.choice_key, block, 0)
    state.cycle_start = block if state.table.rules.max_hands == 1 else 0
    episode.next_block, episode.picked = block + 1, NO_CARD
    start_game(state)
    for seat in range(state.table.rules.players):
        take_seat(state.seats[seat], episodes.lineup.players[seat])
    start_hand(state)
    play_on(state, episodes, episodes.lineup)
    return 0


def _observe_episode(episodes: Episodes, number: int) -> None:
    episode, state, rows = episodes.games[number], episodes.games[number].state, episodes.rows
    own, is_asked = state.seats[episodes.observer], state.to_move == episodes.observer
    decision = state.decision if is_asked else NO_DECISION
    rows.observe(number, state.table, own, decision, only_if(is_asked, episode.picked))
    if state.winners:  # a policy must have something to draw from
        rows.masks[(number + 1) * rows.mask_size - 1] = 1


def step_episodes(episodes: Episodes) -> int:
    """Take an action in every game. A game that is over starts anew instead.

    Returns NOBODY, or else the first game whose action is illegal, and then nothing has changed.
    """
    rows = episodes.rows
    for number in range(episodes.size):
        episode, state = episodes.games[number], episodes.games[number].state
        own, action = state.seats[state.to_move], episodes.actions[number]
        if not (
            state.winners or rows.is_legal(state.table, own, state.decision, episode.picked, action)
        ):
            return number
    for number in range(episodes.size):
        episode, state = episodes.games[number], episodes.games[number].state
        episodes.current = number
        if state.winners:
            restart_episode(episodes)
        else:
            move, is_whole = _add_action(rows, state, episode.picked, episodes.actions[number])
            episode.picked = NO_CARD if is_whole else move
            if is_whole:
                make_move(state, episodes.lineup, move)
                play_on(state, episodes, episodes.lineup)
        _observe_episode(episodes, number)
    return NOBODY


def observe_episodes(episodes: Episodes) -> int:
    for number in range(episodes.size):
        _observe_episode(episodes, number)
    return 0


@functools.cache
def unit(game: str) -> Unit:
    arguments: dict[Any, type[Struct]] = {play_batch: Batch}
    arguments |= dict.fromkeys((step_episodes, restart_episode, observe_episodes), Episodes)
    return game_unit(f"{__name__}:unit", game, arguments)
