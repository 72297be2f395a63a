import json

import pytest

import tricksim
from simcore.cards.notation import names_in
from simcore.players.networks import Adapter
from simcore.players.specs import read_strategy
from simcore.rules import ruleset
from simcore.rules.ruleset import from_table
from simcore.studies.judging.advice import recall_position
from simcore.studies.judging.play_outs import Rater, Trials
from tests.helpers import PRESETS, recorded, write


@pytest.mark.parametrize(("rules", "hands"), [("spardame", 1400), ("spades", 200)])
@pytest.mark.slow
def test_search_beats_heuristic(rules, hands):
    assert (
        tricksim.duel("search:samples=64", "heuristic", rules, hands=hands, seed=1).verdict == "a"
    )


@pytest.mark.parametrize(
    "rules",
    [
        *(
            {"base": preset}
            for preset in PRESETS
            if preset != "spades-2p" and ruleset.preset(preset).family.lanes
        ),
        {"base": "spades-6p", "identical": "first", "next_lead": "rotate"},
        {"base": "cancellation-hearts", "identical": "last", "doubler": "TC", "team_size": 3},
    ],
    ids=str,
)
def test_play_outs_keep_to_the_engines_rules(rules):
    """With every card face up there is one possible deal, and the lanes must score it as the
    engine did when `heuristic` played it."""
    from tests.referee import Referee

    rules = tricksim.rules(
        rules, {"pass_cards": 0} if "pass_cards" in tricksim.rules(rules) else {"blind_nil": "none"}
    )
    for record in recorded(rules, "heuristic", hands=10):
        (hand,), players = record["hands"], rules["players"]
        leaders = leaders_of(record)
        plays = [
            [(leaders[n // players] + n) % players, card] for n, card in enumerate(hand["plays"])
        ]
        # Shown cards are a set, so a position can state a hand only once it holds no pair.
        for cut in range(1, len(plays)):
            held = [[card for who, card in plays[cut:] if who == seat] for seat in range(players)]
            past = [{card for who, card in plays[:cut] if who == seat} for seat in range(players)]
            if all(
                len(set(cards) - gone) == len(cards) for cards, gone in zip(held, past, strict=True)
            ):
                break
        seat, card = plays[cut]
        position = {
            "dealer": hand["dealer"],
            "seat": seat,
            "ask": "play",
            "bids": hand.get("bids"),
        }
        chosen = from_table(record["rules"])
        state = recall_position(position | {"hand": held[seat], "plays": plays[:cut]}, chosen)[0]
        state.table.shown[:players] = [sum(names_in(chosen.book).parse_all(each)) for each in held]
        trials = Trials(Rater(chosen, read_strategy("heuristic"), None, Adapter()), state, 1)
        trials.extend([move := names_in(chosen.book).parse(card)], 64)
        points = trials.estimates(move)["points"]
        assert (
            points["low"] == points["high"] == hand["scores"][seat % Referee(record["rules"]).sides]
        )


def leaders_of(record):
    from pathlib import Path

    from simcore.records.replaying import replay_file

    (game,) = replay_file(Path(write("one.jsonl", json.dumps(record))))
    return game.course[0]["leaders"]
