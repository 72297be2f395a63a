"""One batch of training: games of self-play, the gradient that they give, and the step along it.

An actor chooses the moves, and a critic that sees all hands judges them. A batch is split into a
fixed number of shards whose gradients are added in order, so threads make no difference.
"""

import functools
from typing import Annotated, Any

from simcore.cards.sets import NO_CARD
from simcore.cards.streams import Stream, derive, draw_below
from simcore.compiler.primitives import (
    address_of,
    clear,
    copy,
    count_bits,
    like,
    record_at,
    scratch,
)
from simcore.compiler.rows import load_row, store_row
from simcore.compiler.structs import Array, Struct, struct
from simcore.compiler.units import Unit
from simcore.engine.course import pass_the_deal, set_keys, start_game, start_hand
from simcore.engine.encoding import (
    FITTED,
    JOINT,
    MOST_MOVES,
    Encoding,
    Features,
    Scores,
    list_decision,
    list_hidden,
    list_standing,
)
from simcore.engine.kernel import game_unit
from simcore.engine.lineup import Lineup, Player, answer, play_on, take_seat
from simcore.engine.state import Rules, Seat, State, standing_edge
from simcore.learning import gradients
from simcore.learning.network import best_move, draw_move, softmax

SHARDS = 8
MOST_RULE_SETS = 64
_LONGEST_GAME = 30  # in hands; poor players may never finish
# One hand in so many is played without knowing the pass, as search and advice must often do.
_FORGETFUL = 8
_MOST_DECISIONS = 256
_MOST_KEPT = 4096
_FAINT = 0.002  # a move's slope below this share of the advantage is not worth its time


@struct
class Settings(Struct):
    """What may change from one batch to the next."""

    key: int
    hands_a_shard: int
    rate: float
    critic_rate: float
    decay: float
    entropy: float  # the bonus for keeping several moves open
    activity_cost: float
    trace: float  # the lambda of TD(lambda)
    bid_sharpness: float
    odd_bids: (
        float  # how often a special bid is tried whatever its score; any bid, a third as often
    )
    points_weight: float  # the reward for a unit of points over the others' mean
    game_weight: float  # and for the whole chance to win
    single_hand_weight: float  # for a unit of points where there is no game to win


@struct
class KeptDecision(Struct):
    """One decision, kept until its hand is scored."""

    seen: Encoding
    all_hands: Encoding
    chances: Scores
    scores: Scores
    seat: int
    move: int
    first_kept: int  # of its moves' activations
    advantage: float


class Shard(Struct):
    actor_gradient: gradients.Gradient
    critic_gradient: gradients.Gradient
    kept: Annotated[Array[gradients.Activations], _MOST_KEPT]
    choices: Annotated[Array[KeptDecision], _MOST_DECISIONS]
    before: KeptDecision  # the standing as the hand began
    after: KeptDecision
    number: int
    trainer_address: int
    stream: Stream
    choice_count: int
    kept_count: int
    hands: int
    doubt: float  # one less the likeliest move's chance, summed over the decisions
    decisions: int
    error: float  # of the critic, squared and summed
    learners: int  # a bit for each side that the actor plays
    forgets: bool  # whether this hand is played without what advice is often not told
    lineup: Lineup
    state: State

    def next_move(self, state: State) -> tuple[bool, int]:
        if self.forgets:
            scratch(like(state, Features)).forget(state)
        return True, _next_move(record_at(self.trainer_address, like(self, Trainer)), self)

    def next_hand(self, state: State) -> bool:
        return False


class Trainer(Struct):
    actor: gradients.Model
    critic: gradients.Model
    shards: Annotated[Array[Shard], SHARDS]
    settings: Settings
    has_rival: bool
    rival: Player
    rule_set_count: int
    rule_sets: Annotated[Array[Rules], MOST_RULE_SETS]


def play_shard(shard: Shard) -> int:
    """Play whole games until they have enough hands, and add up their gradients."""
    trainer = record_at(shard.trainer_address, like(shard, Trainer))
    shard.stream.state = derive(trainer.settings.key, shard.number)
    shard.hands, shard.decisions, shard.doubt, shard.error = 0, 0, 0.0, 0.0
    shard.actor_gradient.activity_cost = trainer.settings.activity_cost
    clear(shard.actor_gradient.is_touched)
    clear(shard.critic_gradient.is_touched)
    while shard.hands < trainer.settings.hands_a_shard:
        _play_game(trainer, shard)
    return 0


def _play_game(trainer: Trainer, shard: Shard) -> None:
    state, table, stream = shard.state, shard.state.table, shard.stream
    copy(table.rules, trainer.rule_sets[draw_below(stream, trainer.rule_set_count)])
    set_keys(state, derive(stream.state, 0), derive(stream.state, 1), 0, 0)
    state.cycle_start = (
        draw_below(stream, table.rules.cycle_length) if table.rules.max_hands == 1 else 0
    )
    every_side = (1 << table.rules.sides) - 1
    shard.learners = 1 + draw_below(stream, every_side - 1) if trainer.has_rival else every_side
    start_game(state)
    for seat in range(table.rules.players):
        take_seat(state.seats[seat], trainer.rival)
    while not state.winners and table.hand_number < _LONGEST_GAME:
        shard.choice_count = shard.kept_count = 0
        _rate_standing(trainer, shard, shard.before)
        start_hand(state)
        shard.forgets = draw_below(stream, _FORGETFUL) == 0 and not trainer.has_rival
        play_on(state, shard, shard.lineup)
        pass_the_deal(table)
        _rate_standing(trainer, shard, shard.after)
        _learn_from_hand(trainer, shard)
        shard.hands += 1


def _rate_standing(trainer: Trainer, shard: Shard, rated: KeptDecision) -> None:
    """Put each side's chance to win in `chances`, and its edge in the game so far in `scores`."""
    table, winners, sides = shard.state.table, shard.state.winners, shard.state.table.rules.sides
    if winners or table.rules.max_hands == 1:
        for side in range(sides):
            rated.chances.of[side] = (winners >> side & 1) / max(count_bits(winners), 1)
    else:
        list_standing(table, rated.seen)
        _score(trainer, shard, rated)
        softmax(rated.scores, sides, 1.0, rated.chances)
    for side in range(sides):
        rated.scores.of[side] = standing_edge(table, side)


def _score(trainer: Trainer, shard: Shard, choice: KeptDecision) -> None:
    choice.first_kept = shard.kept_count
    shard.kept_count += choice.seen.move_count
    gradients.forward(trainer.actor, choice.seen, shard.kept, choice.first_kept, choice.scores)


def _next_move(trainer: Trainer, shard: Shard) -> int:
    state, own = shard.state, shard.state.seats[shard.state.to_move]
    if not shard.learners >> own.side & 1:
        return answer(state, trainer.rival, state.to_move, state.decision)
    only = scratch(like(state, Features)).only_move(state.table, own, state.decision)
    if only:
        return only
    if not state.table.picks_cards(state.decision):
        return _choose(trainer, shard, own)
    picker, picked = scratch(like(state, Seat)), NO_CARD
    copy(picker, own)
    while picker.count:
        card = _choose(trainer, shard, picker)
        state.table.pick_card(picker, card)
        picked |= card
    return picked


def _choose(trainer: Trainer, shard: Shard, own: Seat) -> int:
    """Draw a move by the actor's odds, and keep the decision as the actor and the critic see it."""
    choice, settings = shard.choices[shard.choice_count], trainer.settings
    list_decision(shard.state.table, own, shard.state.decision, choice.seen)
    size, is_bid = choice.seen.move_count, choice.seen.context == FITTED
    if size == 1:
        return choice.seen.moves[0]
    _score(trainer, shard, choice)
    softmax(choice.scores, size, settings.bid_sharpness if is_bid else 1.0, choice.chances)
    choice.seat, choice.move = own.seat, draw_move(choice.chances, size, shard.stream)
    if is_bid:
        _try_odd_bid(choice, settings.odd_bids, shard.stream)
    shard.doubt += 1 - choice.chances.of[best_move(choice.chances, size)]
    shard.decisions += 1
    copy(choice.all_hands, choice.seen)
    list_hidden(shard.state, choice.all_hands)
    if shard.choice_count + 1 < _MOST_DECISIONS and shard.kept_count + 3 * MOST_MOVES < _MOST_KEPT:
        shard.choice_count += 1
    else:  # the longest exchanges can have more decisions than there is room for
        shard.kept_count = choice.first_kept
    return choice.seen.moves[choice.move]


def _try_odd_bid(choice: KeptDecision, often: float, stream: Stream) -> None:
    """A rare bid would die out before the play that it needs is learned. Such bids come first."""
    moves = choice.seen.moves
    size = choice.seen.move_count
    luck = draw_below(stream, 1 << 20) / (1 << 20)
    if luck < often / 3 or (luck < often and moves[size - 1] < 0):
        choice.move = draw_below(stream, size)
    elif luck < 4 * often / 3 and moves[0] < 0 <= moves[size - 1]:
        choice.move = 0


def _reward(settings: Settings, shard: Shard, side: int) -> float:
    rules, before, after = shard.state.table.rules, shard.before, shard.after
    units = (after.scores.of[side] - before.scores.of[side]) / rules.unit_points
    if rules.max_hands == 1:
        return units * settings.single_hand_weight
    return settings.points_weight * units + settings.game_weight * (
        after.chances.of[side] - before.chances.of[side]
    )


def _judge_seat(trainer: Trainer, shard: Shard, seat: int) -> None:
    """The critic goes back through the seat's decisions, and learns from each."""
    settings, value = trainer.settings, scratch(Scores)
    target = _reward(settings, shard, shard.state.table.rules.side_of[seat])
    for index in range(shard.choice_count - 1, -1, -1):
        choice = shard.choices[index]
        if choice.seat == seat:
            gradients.forward(trainer.critic, choice.all_hands, shard.kept, shard.kept_count, value)
            choice.advantage = target - value.of[0]
            # The cards of a pass are judged together.
            trace = 1.0 if choice.seen.context == JOINT else settings.trace
            target = value.of[0] + trace * choice.advantage
            value.of[0] = choice.advantage
            place, gradient = shard.kept_count, shard.critic_gradient
            gradients.backward(trainer.critic, choice.all_hands, shard.kept, place, value, gradient)
            shard.error += choice.advantage * choice.advantage


def _learn_from_hand(trainer: Trainer, shard: Shard) -> None:
    """Seat by seat, since a seat's decisions share most of their rows, which then stay in cache."""
    rules, slopes = shard.state.table.rules, scratch(Scores)
    for seat in range(rules.players):
        _judge_seat(trainer, shard, seat)
    for seat in range(rules.players):
        for index in range(shard.choice_count):
            choice = shard.choices[index]
            if choice.seat == seat:
                _policy_slopes(choice, choice.advantage, trainer.settings.entropy, slopes)
                place, gradient = choice.first_kept, shard.actor_gradient
                gradients.backward(trainer.actor, choice.seen, shard.kept, place, slopes, gradient)
    if rules.max_hands > 1:
        for side in range(rules.sides):
            slopes.of[side] = shard.after.chances.of[side] - shard.before.chances.of[side]
        before, gradient = shard.before, shard.actor_gradient
        gradients.backward(
            trainer.actor, before.seen, shard.kept, before.first_kept, slopes, gradient
        )


def _policy_slopes(choice: KeptDecision, advantage: float, entropy: float, slopes: Scores) -> None:
    """A bid's score is fitted to its advantage. Cards follow the policy gradient."""
    size, chances, scores = choice.seen.move_count, choice.chances.of, choice.scores.of
    if choice.seen.context == FITTED:
        clear(slopes)
        slopes.of[choice.move] = advantage - scores[choice.move]
        return
    mean_score = total = 0.0
    for move in range(size):
        mean_score += chances[move] * scores[move]
    for move in range(size):
        slope = advantage * ((move == choice.move) - chances[move])
        slope -= entropy * chances[move] * (scores[move] - mean_score)
        slopes.of[move] = slope if abs(slope) > _FAINT * (abs(advantage) + entropy) else 0.0
        total += slopes.of[move]
    # Slopes that did not sum to zero would make all the scores drift.
    slopes.of[best_move(choice.chances, size)] -= total


def update_share(shard: Shard) -> int:
    """Take the optimiser's step for this shard's share of the rows."""
    trainer = record_at(shard.trainer_address, like(shard, Trainer))
    for start in range(16 * shard.number, gradients.WEIGHT_ROWS, 16 * SHARDS):
        for row in range(start, min(start + 16, gradients.WEIGHT_ROWS)):
            _update_row(trainer, row, True)
            _update_row(trainer, row, False)
    return 0


@struct
class _Slope(Struct):
    row: gradients.FloatRow


def _update_row(trainer: Trainer, row: int, of_actor: bool) -> None:
    total, is_touched = scratch(_Slope).row, False
    for number in range(SHARDS):
        shard = trainer.shards[number]
        gradient = shard.actor_gradient if of_actor else shard.critic_gradient
        if gradient.is_touched[row]:
            part = load_row(record_at(address_of(gradient.of), gradients.WeightRows).rows[row])
            store_row(total, load_row(total) + part if is_touched else part)
            is_touched = True
    if is_touched:
        settings = trainer.settings
        rate = settings.rate if of_actor else settings.critic_rate
        model = trainer.actor if of_actor else trainer.critic
        gradients.climb(model, row, load_row(total), rate, settings.decay)


def refresh(trainer: Trainer) -> int:
    gradients.transpose(trainer.actor)
    gradients.transpose(trainer.critic)
    return 0


@functools.cache
def unit(game: str) -> Unit:
    arguments: dict[Any, type[Struct]] = {play_shard: Shard, update_share: Shard, refresh: Trainer}
    return game_unit(f"{__name__}:unit", game, arguments)
