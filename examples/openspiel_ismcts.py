"""Seats OpenSpiel's ISMCTS bot as an outside bot. It needs `pip install open_spiel`.

    tricksim duel search "exec:python examples/openspiel_ismcts.py 1000" \
        --rules hearts --set pass_cards=0 --hands 200

Only for `hearts` without passing: with passing, the bot of OpenSpiel 2.0.2 crashes.
"""

import json
import random
import sys

import pyspiel

GAME = pyspiel.load_game("hearts(pass_cards=false,qs_breaks_hearts=false)")
CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]  # in the order of its actions
EXPLORATION = 10.0  # for returns that run from 0 to 26

# The rules of that game. Every other key must be off, except those that only link the hands.
RULES = {
    "game": "hearts",
    "players": 4,
    "team_size": 1,
    "decks": 1,
    "remove": "auto",
    "opening_lead": "lowest_club",
    "next_lead": "winner",
    "points": {"H": 1, "QS": 13},
    "locked_leads": "hearts",
    "moon": "add",
}
HARMLESS = {
    "identical",
    "next_dealer",
    "target",
    "tie",
    "max_hands",
    "pass_cycle",
    "exact_reset",
    "resets",
}


def check_rules(rules):
    for key, value in rules.items():
        is_off = not value or value in ("none", "auto")
        if key not in HARMLESS and not (value == RULES[key] if key in RULES else is_off):
            sys.exit(f"this bot does not know {key}={value}; use --rules hearts --set pass_cards=0")


def guess_hands(question, chance):
    """Hands that fit the plays. OpenSpiel needs a whole state, though its bot deals anew."""
    plays, hands, voids = question["plays"], [[] for _ in range(4)], [set() for _ in range(4)]
    for index, (seat, card) in enumerate(plays):
        hands[seat].append(card)
        led = plays[index - index % 4][1][1]
        voids[seat] |= {led} - {card[1]}
    hands[question["seat"]] += question["hand"]
    unseen = [card for card in CARDS if not any(card in hand for hand in hands)]
    chance.shuffle(unseen)
    for card in sorted(unseen, key=lambda card: -sum(card[1] in void for void in voids)):
        takers = [s for s in range(4) if len(hands[s]) < 13 and card[1] not in voids[s]]
        if not takers:
            return None
        hands[chance.choice(takers)].append(card)
    return hands


def state_of(question, hands):
    """None if a play that was made would have been illegal with these hands."""
    state = GAME.new_initial_state()
    state.apply_action(0)  # no pass
    for number in range(52):
        state.apply_action(CARDS.index(hands[number % 4][number // 4]))
    for _, card in question["plays"]:
        if CARDS.index(card) not in state.legal_actions():
            return None
        state.apply_action(CARDS.index(card))
    return state


def answer(question, simulations):
    check_rules(question["rules"])
    if len(question["legal"]) == 1:
        return question["legal"][0]
    seed = question["seed"]
    chance = random.Random(seed)
    for _ in range(10_000):
        hands = guess_hands(question, chance)
        if state := hands and state_of(question, hands):
            evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
            choice = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
            bot = pyspiel.ISMCTSBot(
                seed, evaluator, EXPLORATION, simulations, -1, choice, False, True
            )
            return CARDS[bot.step(state)]
    return chance.choice(question["legal"])


if __name__ == "__main__":
    budget = int(sys.argv[1]) if sys.argv[1:] else 1000
    for line in sys.stdin:
        print(json.dumps(answer(json.loads(line), budget)), flush=True)
