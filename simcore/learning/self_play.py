"""One batch of training: games of self-play, the gradient that they give, and the step along it.

An actor chooses the moves, and a critic that sees all hands judges them. A batch is split into a
fixed number of shards, each with its own games. Any thread may play any shard.
"""

import functools
from typing import Annotated

from simcore.cards.sets import NO_CARD
from simcore.cards.streams import Stream, derive, draw_below
from simcore.compiler.primitives import (
    clear,
    copy,
    count_bits,
    like,
    local,
    record_at,
    scratch,
)
from simcore.compiler.rows import as_floats, load_row, store_row
from simcore.compiler.structs import Array, Struct, struct
from simcore.compiler.units import Unit
from simcore.engine.course import pass_the_deal, set_keys, start_game, start_hand
from simcore.engine.encoding import (
    FITTED,
    JOINT,
    Encoding,
    Features,
    Scores,
    list_hidden,
)
from simcore.engine.kernel import game_unit
from simcore.engine.lineup import Lineup, Player, answer, play_on, take_seat
from simcore.engine.state import Rules, Seat, State, standing_edge
from simcore.learning import gradients
from simcore.learning.network import best_move, draw_fraction, draw_move, softmax

SHARDS = 8
MOST_RULE_SETS = 64
LONGEST_GAME = 30  # in hands; poor players may never finish
# One hand in so many is played without knowing the pass, as search and advice must often do.
# As many are played without knowing the order of the earlier cards.
_FORGETFUL = 8
_MOST_DECISIONS = 256
_STRIPE = 128  # rows that one thread updates together, so that threads share no cache line
# Most gradients are small and teach little, so only a sample of them is taken. The first two
# numbers are multiples of the mean size, from which every gradient is taken.
_FULL_ACTOR_SIZE, _FULL_CRITIC_SIZE = 1.0, 2.5
_FULL_DOUBT = 0.05  # a card that was so far from certain to be chosen is always learned from


@struct
class Settings(Struct):
    """What may change from one batch to the next."""

    key: int
    hands_a_shard: int
    keeps_rules: bool  # whether all the games of a shard have one rule set
    slope_scale: float  # for `Gradient.scale`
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

    seen: gradients.Scored
    hidden: Encoding
    chances: Scores
    seat: int
    move: int
    advantage: float
    weight: float  # one over its chance to be kept


@struct
class Standing(Struct):
    """The game between two hands, by side."""

    seen: gradients.Scored
    chances: Scores  # to win
    edges: Scores  # in the totals


@struct
class Sizes(Struct):
    """The sizes of a shard's gradients so far."""

    total: float
    count: int

    def mean_with(self, size: float) -> float:
        """Add a gradient's size to the total, and return the mean of all the sizes added."""
        self.total, self.count = self.total + size, self.count + 1
        return self.total / self.count


class Worker(Struct):
    """The game, the kept decisions and the gradients of one thread of a training."""

    actor_gradient: gradients.Gradient
    critic_gradient: gradients.Gradient
    choices: Annotated[Array[KeptDecision], _MOST_DECISIONS]
    before: Standing  # as the hand began
    after: Standing
    actor_sizes: Sizes
    critic_sizes: Sizes
    part: int  # the shard that it is to play, or the share of the rows that it is to update
    trainer_address: int
    stream: Stream
    choice_count: int
    learners: int  # a bit for each side that the actor plays
    forgets_pass: bool  # in this hand
    forgets_order: bool
    lineup: Lineup
    state: State

    def next_move(self, state: State) -> tuple[bool, int]:
        if self.forgets_pass:
            scratch(like(state, Features)).forget_pass(state)
        if self.forgets_order:
            scratch(like(state, Features)).forget_order(state)
        return True, _next_move(record_at(self.trainer_address, like(self, Trainer)), self)

    def next_hand(self, state: State) -> bool:
        return False


class Trainer(Struct):
    actor: gradients.Model
    critic: gradients.Model
    workers: Annotated[Array[Worker], SHARDS]
    worker_count: int
    settings: Settings
    has_rival: bool
    rival: Player
    rule_set_count: int
    rule_sets: Annotated[Array[Rules], MOST_RULE_SETS]


def play_shard(worker: Worker) -> int:
    """Play whole games until they have enough hands, and add up their gradients.

    Returns the number of hands.
    """
    trainer = record_at(worker.trainer_address, like(worker, Trainer))
    worker.stream.state, hands = derive(trainer.settings.key, worker.part), 0
    worker.actor_gradient.activity_cost = trainer.settings.activity_cost
    worker.actor_gradient.scale = worker.critic_gradient.scale = trainer.settings.slope_scale
    clear(worker.state)  # nothing may depend on the shard that this thread played before
    clear(worker.actor_sizes)
    clear(worker.critic_sizes)
    while hands < trainer.settings.hands_a_shard:
        if not (hands and trainer.settings.keeps_rules):
            drawn = draw_below(worker.stream, trainer.rule_set_count)
            copy(worker.state.table.rules, trainer.rule_sets[drawn])
        hands += _play_game(trainer, worker)
    gradients.settle(worker.actor_gradient)
    gradients.settle(worker.critic_gradient)
    return hands


def _play_game(trainer: Trainer, worker: Worker) -> int:
    """Play one game and learn from each hand. Returns the number of hands."""
    state, table, stream = worker.state, worker.state.table, worker.stream
    set_keys(state, derive(stream.state, 0), derive(stream.state, 1), 0, 0)
    state.cycle_start = (
        draw_below(stream, table.rules.cycle_length) if table.rules.max_hands == 1 else 0
    )
    every_side = (1 << table.rules.sides) - 1
    worker.learners = 1 + draw_below(stream, every_side - 1) if trainer.has_rival else every_side
    start_game(state)
    for seat in range(table.rules.players):
        take_seat(state.seats[seat], trainer.rival)
    while not state.winners and table.hand_number < LONGEST_GAME:
        worker.choice_count = 0
        _rate_standing(trainer, worker, worker.before)
        start_hand(state)
        worker.forgets_pass = draw_below(stream, _FORGETFUL) == 0 and not trainer.has_rival
        worker.forgets_order = draw_below(stream, _FORGETFUL) == 0 and not trainer.has_rival
        play_on(state, worker, worker.lineup)
        pass_the_deal(table)
        _rate_standing(trainer, worker, worker.after)
        _learn_from_hand(trainer, worker)
    return table.hand_number


def _rate_standing(trainer: Trainer, worker: Worker, rated: Standing) -> None:
    table, winners, sides = worker.state.table, worker.state.winners, worker.state.table.rules.sides
    if winners or table.rules.max_hands == 1:
        for side in range(sides):
            rated.chances.of[side] = (winners >> side & 1) / max(count_bits(winners), 1)
    else:
        gradients.score_standing(trainer.actor, table, rated.seen)
        softmax(rated.seen.weighing.scores, sides, 1.0, rated.chances)
    for side in range(sides):
        rated.edges.of[side] = standing_edge(table, side)


def _next_move(trainer: Trainer, worker: Worker) -> int:
    state, own = worker.state, worker.state.seats[worker.state.to_move]
    if not worker.learners >> own.side & 1:
        return answer(state, trainer.rival, state.to_move, state.decision)
    only = scratch(like(state, Features)).only_move(state.table, own, state.decision)
    if only:
        return only
    if not state.table.picks_cards(state.decision):
        return _choose(trainer, worker, own)
    picker, picked = scratch(like(state, Seat)), NO_CARD
    copy(picker, own)
    while picker.count:
        card = _choose(trainer, worker, picker)
        state.table.pick_card(picker, card)
        picked |= card
    return picked


def _choose(trainer: Trainer, worker: Worker, own: Seat) -> int:
    """Draw a move by the actor's odds, and keep the decision as the actor and the critic see it."""
    choice, state, settings = worker.choices[worker.choice_count], worker.state, trainer.settings
    gradients.score_decision(trainer.actor, state.table, own, state.decision, choice.seen)
    weighing, is_bid = choice.seen.weighing, choice.seen.encoding.context == FITTED
    if weighing.count == 1:
        return weighing.moves[0]
    softmax(
        weighing.scores, weighing.count, settings.bid_sharpness if is_bid else 1.0, choice.chances
    )
    choice.seat, choice.move = own.seat, draw_move(choice.chances, weighing.count, worker.stream)
    if is_bid:
        _try_odd_bid(choice, settings.odd_bids, worker.stream)
    doubt = 1.0 if is_bid else 1 - choice.chances.of[choice.move]
    choice.weight = _sampling_weight(doubt, _FULL_DOUBT, worker.stream)
    # The longest exchanges can have more decisions than there is room for.
    if choice.weight and worker.choice_count + 1 < _MOST_DECISIONS:
        list_hidden(state, choice.hidden)
        worker.choice_count += 1
    return weighing.moves[choice.move]


def _try_odd_bid(choice: KeptDecision, often: float, stream: Stream) -> None:
    """A rare bid would die out before the play that it needs is learned. Such bids come first."""
    moves, size = choice.seen.weighing.moves, choice.seen.weighing.count
    luck = draw_fraction(stream)
    if luck < often / 3 or (luck < often and moves[size - 1] < 0):
        choice.move = draw_below(stream, size)
    elif luck < 4 * often / 3 and moves[0] < 0 <= moves[size - 1]:
        choice.move = 0


def _reward(settings: Settings, worker: Worker, side: int) -> float:
    rules, before, after = worker.state.table.rules, worker.before, worker.after
    units = (after.edges.of[side] - before.edges.of[side]) / rules.unit_points
    if rules.max_hands == 1:
        return units * settings.single_hand_weight
    return settings.points_weight * units + settings.game_weight * (
        after.chances.of[side] - before.chances.of[side]
    )


def _judge_seat(trainer: Trainer, worker: Worker, seat: int) -> None:
    """The critic goes back through the seat's decisions, and learns from each."""
    settings, judged, slope = trainer.settings, scratch(gradients.Scored), scratch(Scores)
    target = _reward(settings, worker, worker.state.table.rules.side_of[seat])
    for index in range(worker.choice_count - 1, -1, -1):
        choice, seen = worker.choices[index], worker.choices[index].seen.encoding
        if choice.seat == seat:
            value = gradients.score_hidden(trainer.critic, seen, choice.hidden, judged)
            choice.advantage, size = target - value, abs(target - value)
            # The cards of a pass are judged together.
            target = value + (1.0 if seen.context == JOINT else settings.trace) * choice.advantage
            full_size = _FULL_CRITIC_SIZE * worker.critic_sizes.mean_with(size)
            slope.of[0] = choice.advantage * _sampling_weight(size, full_size, worker.stream)
            gradients.backward(trainer.critic, judged, slope, worker.critic_gradient)


def _sampling_weight(size: float, full_size: float, stream: Stream) -> float:
    """Take something with the chance size / full_size, and return its weight, or 0 if it is left.

    The weight is one over that chance, so sampling does not change the expected gradient.
    """
    if size >= full_size:
        return 1.0
    return full_size / size if draw_fraction(stream) * full_size < size else 0.0


def _learn_from_hand(trainer: Trainer, worker: Worker) -> None:
    """Seat by seat, since a seat's decisions share most of their rows, which then stay in cache."""
    rules, slopes = worker.state.table.rules, scratch(Scores)
    for seat in range(rules.players):
        _judge_seat(trainer, worker, seat)
    for seat in range(rules.players):
        for index in range(worker.choice_count):
            choice = worker.choices[index]
            if choice.seat == seat:
                _policy_slopes(worker, choice, trainer.settings.entropy, slopes)
                gradients.backward(trainer.actor, choice.seen, slopes, worker.actor_gradient)
    if rules.max_hands > 1:
        for side in range(rules.sides):
            slopes.of[side] = worker.after.chances.of[side] - worker.before.chances.of[side]
        gradients.backward(trainer.actor, worker.before.seen, slopes, worker.actor_gradient)


def _policy_slopes(worker: Worker, choice: KeptDecision, entropy: float, slopes: Scores) -> None:
    """A bid's score is fitted to its advantage. Cards follow a sample of the policy gradient."""
    count, scores = choice.seen.weighing.count, choice.seen.weighing.scores.of
    chances = choice.chances.of
    if choice.seen.encoding.context == FITTED:
        clear(slopes)
        slopes.of[choice.move] = choice.advantage - scores[choice.move]
        return
    best, mean_score, size, total = best_move(choice.chances, count), 0.0, 0.0, 0.0
    for move in range(count):
        mean_score += chances[move] * scores[move]
    for move in range(count):
        slope = choice.advantage * ((move == choice.move) - chances[move])
        slope -= entropy * chances[move] * (scores[move] - mean_score)
        slopes.of[move] = slope * choice.weight * (move != best)
        size += abs(slopes.of[move])
    full_size = _FULL_ACTOR_SIZE * worker.actor_sizes.mean_with(size)
    for move in range(count):
        slopes.of[move] *= _sampling_weight(abs(slopes.of[move]), full_size, worker.stream)
        total += slopes.of[move]
    slopes.of[best] = -total  # slopes that did not sum to zero would make all the scores drift


def update_share(worker: Worker) -> int:
    """Take the optimiser's step for one worker's share of the rows."""
    trainer = record_at(worker.trainer_address, like(worker, Trainer))
    for start in range(
        _STRIPE * worker.part, gradients.WEIGHT_ROWS, _STRIPE * trainer.worker_count
    ):
        for row in range(start, min(start + _STRIPE, gradients.WEIGHT_ROWS)):
            _update_row(trainer, row, True)
            _update_row(trainer, row, False)
    return 0


@struct
class _Slope(Struct):
    row: gradients.SlopeRow


def _update_row(trainer: Trainer, row: int, of_actor: bool) -> None:
    """Add up and clear the workers' gradients for one row of weights, and update that row. A row
    that no decision of this batch has used is left unchanged.
    """
    total, is_touched = local(_Slope).row, False
    for number in range(trainer.worker_count):
        worker = trainer.workers[number]
        gradient = worker.actor_gradient if of_actor else worker.critic_gradient
        if gradient.is_touched[row]:
            store_row(total, load_row(total) + load_row(gradient.rows[row]))
            clear(gradient.rows[row])
            gradient.is_touched[row], is_touched = False, True
    if is_touched:
        settings = trainer.settings
        rate = settings.rate if of_actor else settings.critic_rate
        model = trainer.actor if of_actor else trainer.critic
        slope = as_floats(load_row(total)) * (1 / settings.slope_scale)
        gradients.climb(model, row, slope, rate, settings.decay)


@functools.cache
def unit(game: str) -> Unit:
    return game_unit(f"{__name__}:unit", game, {play_shard: Worker, update_share: Worker})
