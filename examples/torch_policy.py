"""Trains a small policy for Spar Dame with torch, and duels it. It needs torch and the rl extra.

python examples/torch_policy.py [ROUNDS]
"""

import sys

import torch

import tricksim

GAMES, STEPS = 512, 16  # a hand takes 13 cards, and 3 more for the pass
RULES = {"base": "spardame", "max_hands": 1, "pass_cycle": ["left"]}

torch.manual_seed(1)
games = tricksim.vector_env(RULES, GAMES, others="random")
inputs, actions = games.single_observation_space.shape[0], len(tricksim.ACTIONS)
network = torch.nn.Sequential(
    torch.nn.Linear(inputs, 128), torch.nn.ReLU(), torch.nn.Linear(128, actions + 1)
)
optimiser = torch.optim.Adam(network.parameters(), lr=2e-3)


def policy(observations, masks):
    """The log of each action's odds, and the reward that it expects."""
    outputs = network(torch.from_numpy(observations))
    return outputs[:, :-1].masked_fill(torch.from_numpy(masks) == 0, -1e9), outputs[:, -1]


def train_on_one_hand_in_each_game():
    observations, info = games.reset()
    steps = []
    for _ in range(STEPS):
        logits, expected = policy(observations, info["action_mask"])
        choices = torch.distributions.Categorical(logits=logits, validate_args=False)
        chosen = choices.sample()
        steps.append((choices.log_prob(chosen), expected))
        observations, rewards, _, _, info = games.step(chosen)
    log_chances, expected = map(torch.stack, zip(*steps, strict=True))
    surprise = torch.from_numpy(rewards).float() / 10 - expected
    optimiser.zero_grad()
    (surprise**2 - log_chances * surprise.detach()).mean().backward()
    optimiser.step()
    return rewards.mean()


@torch.no_grad()
def torch_policy(observations, masks):
    return policy(observations, masks)[0].argmax(1)


games.reset(seed=1)
for number in range(int(sys.argv[1]) if len(sys.argv) > 1 else 400):
    edge = train_on_one_hand_in_each_game()
    if number % 50 == 0:
        print(f"round {number}: {edge:+.1f} points a hand", flush=True)
print(tricksim.duel(torch_policy, "random", RULES, hands=10_000, seed=10**6))
