"""How a game is best learned, as experiments have shown."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    """The values at the start. `learning.self_play.Settings` explains them."""

    rate: float
    entropy: float
    trace: float
    points_weight: float
    game_weight: float
    critic_rate: float = 0.001
    last_entropy: float = 0.005
    decay: float = 0.002
    activity_cost: float = 0.00003
    odd_bids: float = 0.12
    bid_sharpness: float = 15.0
    single_hand_weight: float = 0.08
    hands_a_shard: int = 16
