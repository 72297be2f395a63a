"""Many games at once, each played by the one step until a seat waits for Python.

`play_batch` counts them for a run with `choose` or a table of decisions. The other entries serve
the environments.
"""

import functools
from typing import Annotated

from simcore.cards.sets import NO_CARD, Cards, each
from simcore.compiler.primitives import count_bits
from simcore.compiler.structs import Array, Struct, struct
from simcore.compiler.units import Entry, Unit
from simcore.games import step
from simcore.games.kernel import Job, finish_game, finish_hand, start_next_game
from simcore.games.layouts import CountedGame, State
from simcore.games.observing import (
    ACTION_COUNT,
    DECLINE,
    action_of_move,
    is_legal_action,
    move_of_action,
    observe,
    wants_more_cards,
)
from simcore.tricks.course import pass_the_deal, set_keys
from simcore.tricks.lineup import (
    DEFER,
    MOST_CHOOSERS,
    WAITING,
    HaltError,
    Lineup,
    Player,
    answer,
    refuse,
    take_seat,
)
from simcore.tricks.observing import CardOrder, Observations
from simcore.tricks.rulebook import MAX_SEATS
from simcore.tricks.state import NO_DECISION, NOBODY, PASS

MOST_CARDS_PASSED = 13


@struct
class Decided(Struct):
    game: int
    hand_number: int
    seat: int
    decision: int
    action: int


@struct
class DecisionLog(Struct):
    """A row of observations for each entry."""

    rows: Observations
    entries: Array[Decided]
    size: int  # 0 for no log
    count: int


@struct
class BatchGame(Struct):
    game: CountedGame
    is_playing: bool
    chooser: int  # the one that it waits for, or NOBODY
    picked: Cards


@struct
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
    current: int  # after a failure, the game that failed


def _start_hand(state: State) -> None:
    step.start_hand(state)
    step.deal(state)
    step.open_hand(state)


def _add_action(order: CardOrder, state: State, picked: Cards, action: int) -> tuple[int, bool]:
    """The move so far, and whether it is whole."""
    move = picked | move_of_action(order, state.decision, action)
    return move, not wants_more_cards(state.table, state.seats[state.to_move], state.decision, move)


def _chooser_asked(move: int) -> int:
    return move - WAITING if WAITING <= move < WAITING + MOST_CHOOSERS else NOBODY


def _make_move(state: State, lineup: Lineup, move: int) -> None:
    if not step.apply(state, move):
        refuse(lineup, move)


def _log_decision(log: DecisionLog, game: CountedGame, move: int) -> None:
    """An entry for each card of a pass. An illegal move ends the run, so its entries go unread."""
    state, picked = game.state, NO_CARD
    if state.decision != PASS:
        _log_action(log, game, move, picked)
        return
    for card in each(move & state.seats[state.to_move].legal):
        if count_bits(picked) < MOST_CARDS_PASSED:
            _log_action(log, game, card, picked)
            picked |= card


def _log_action(log: DecisionLog, game: CountedGame, move: int, picked: Cards) -> None:
    state, entry = game.state, log.entries[log.count]
    observe(log.rows, log.count, state.table, state.seats[state.to_move], state.decision, picked)
    entry.game, entry.hand_number = game.number, state.table.hand_number
    entry.seat, entry.decision = state.to_move, state.decision
    entry.action = action_of_move(log.rows.order, state.decision, move)
    log.count += 1


def _take_action(batch: Batch, seated: BatchGame, action: int) -> None:
    """Python has checked that the action is legal, or DEFER."""
    game, state = seated.game, seated.game.state
    if action == DEFER:
        own, fallback = state.seats[state.to_move], batch.fallbacks[seated.chooser]
        take_seat(own, fallback)
        move = answer(state, fallback, state.to_move, state.decision)
        take_seat(own, game.lineup.players[state.to_move])
        if batch.decisions.size:
            _log_decision(batch.decisions, game, move)
    else:
        move, is_whole = _add_action(batch.rows.order, state, seated.picked, action)
        if batch.decisions.size:
            _log_action(batch.decisions, game, move ^ seated.picked, seated.picked)
        if not is_whole:
            seated.picked = move
            return
    seated.chooser, seated.picked = NOBODY, NO_CARD
    _make_move(state, game.lineup, move)


def _has_room(batch: Batch) -> bool:
    """In the logs, for this game's next move and for one of every other game's."""
    job, log = batch.job[0], batch.decisions
    for_hands = not job.log_size or job.log_count < job.log_size
    return for_hands and (
        not log.size or log.count + MOST_CARDS_PASSED * (batch.size + 1) <= log.size
    )


def _play_on(batch: Batch, seated: BatchGame) -> None:
    job, game, state = batch.job[0], seated.game, seated.game.state
    while seated.chooser == NOBODY and _has_room(batch):
        if job.game.lineup.stop[0]:
            raise HaltError
        if not seated.is_playing:
            if job.next_game == job.end_game:
                return
            start_next_game(job, game)
            _start_hand(state)
            seated.is_playing = True
        elif state.decision != NO_DECISION:
            move = answer(state, game.lineup.players[state.to_move], state.to_move, state.decision)
            seated.chooser = _chooser_asked(move)
            if seated.chooser == NOBODY:
                if batch.decisions.size:
                    _log_decision(batch.decisions, game, move)
                _make_move(state, game.lineup, move)
        else:
            finish_hand(job, game)
            if state.winners:
                finish_game(job, game)
                seated.is_playing = False
            else:
                pass_the_deal(state.table)
                _start_hand(state)


def play_batch(batch: Batch) -> int:
    """Returns how many games wait."""
    answered = waiting = batch.playing = 0
    for number in range(batch.size):
        seated, state, batch.current = batch.games[number], batch.games[number].game.state, number
        if seated.chooser != NOBODY:
            _take_action(batch, seated, batch.actions[answered])
            answered += 1
        _play_on(batch, seated)
        batch.playing += seated.is_playing
        if seated.chooser != NOBODY:
            own = state.seats[state.to_move]
            observe(batch.rows, waiting, state.table, own, state.decision, seated.picked)
            batch.choosers[waiting] = seated.chooser
            waiting += 1
    return waiting


@struct
class Episode(Struct):
    """One game after another, as the blocks of a run with these keys."""

    state: State
    deal_key: int
    choice_key: int
    next_block: int
    picked: Cards


@struct
class Episodes(Struct):
    """The games of an environment. Its arrays have a row for each."""

    games: Array[Episode]
    size: int
    lineup: Lineup
    is_learner: Annotated[Array[bool], MAX_SEATS]
    rewards_wins: bool
    observer: int  # a seat
    rows: Observations
    actions: Array[int]
    rewards: Array[float]  # by game, then by seat
    is_over: Array[bool]
    current: int  # after a failure, the game that failed


def _reward(state: State, side: int, rewards_wins: bool) -> float:
    """For the hand that has just been scored."""
    if rewards_wins:
        return (state.winners >> side & 1) / max(count_bits(state.winners), 1)
    rules, others = state.table.rules, -state.scores[side]
    for each_side in range(rules.sides):
        others += state.scores[each_side]
    return rules.sign * (state.scores[side] - others / (rules.sides - 1))


def _start_episode(episodes: Episodes, episode: Episode) -> None:
    state, block = episode.state, episode.next_block
    set_keys(state, episode.deal_key, episode.choice_key, block, 0)
    state.cycle_start = block if state.table.rules.max_hands == 1 else 0
    episode.next_block, episode.picked = block + 1, NO_CARD
    step.start_game(state)
    for seat in range(state.table.rules.players):
        take_seat(state.seats[seat], episodes.lineup.players[seat])
    _start_hand(state)


def _play_to_learner(episodes: Episodes, number: int) -> None:
    state, lineup = episodes.games[number].state, episodes.lineup
    rules = state.table.rules
    while True:
        if state.decision == NO_DECISION:
            for seat in range(rules.players):
                reward = _reward(state, rules.side_of[seat], episodes.rewards_wins)
                episodes.rewards[number * rules.players + seat] += reward
            if state.winners:
                episodes.is_over[number] = True
                return
            pass_the_deal(state.table)
            _start_hand(state)
        elif episodes.is_learner[state.to_move]:
            return
        else:
            seat = state.to_move
            _make_move(state, lineup, answer(state, lineup.players[seat], seat, state.decision))


def _observe_episode(episodes: Episodes, number: int) -> None:
    episode, state, seat = episodes.games[number], episodes.games[number].state, episodes.observer
    if state.to_move == seat:
        observe(
            episodes.rows, number, state.table, state.seats[seat], state.decision, episode.picked
        )
    else:
        observe(episodes.rows, number, state.table, state.seats[seat], NO_DECISION, NO_CARD)
    if state.winners:  # a policy must have something to draw from
        episodes.rows.masks[number * ACTION_COUNT + DECLINE] = 1


def step_episodes(episodes: Episodes) -> int:
    """A game that is over starts anew. Returns NOBODY, or the first game with an illegal action,
    and then nothing has changed."""
    order = episodes.rows.order
    for number in range(episodes.size):
        episode, state = episodes.games[number], episodes.games[number].state
        own, action = state.seats[state.to_move], episodes.actions[number]
        if not state.winners and not is_legal_action(
            order, state.table, own, state.decision, episode.picked, action
        ):
            return number
    for number in range(episodes.size):
        episode, state = episodes.games[number], episodes.games[number].state
        episodes.current = number
        if state.winners:
            _start_episode(episodes, episode)
        else:
            move, is_whole = _add_action(order, state, episode.picked, episodes.actions[number])
            episode.picked = NO_CARD if is_whole else move
            if is_whole:
                _make_move(state, episodes.lineup, move)
        _play_to_learner(episodes, number)
        _observe_episode(episodes, number)
    return NOBODY


def restart_episode(episodes: Episodes) -> int:
    """Start the next episode of the `current` game."""
    _start_episode(episodes, episodes.games[episodes.current])
    _play_to_learner(episodes, episodes.current)
    return 0


def observe_episodes(episodes: Episodes) -> int:
    for number in range(episodes.size):
        _observe_episode(episodes, number)
    return 0


@functools.cache
def unit() -> Unit:
    functions = step_episodes, restart_episode, observe_episodes
    entries = {each.__name__: Entry(each, Episodes) for each in functions}
    return Unit((f"{__name__}:unit",), entries | {"play_batch": Entry(play_batch, Batch)})
