"""A game record, as it has been read."""

from dataclasses import dataclass
from typing import Any

from simcore.cards.sets import Card
from simcore.formats import Json
from simcore.rules.ruleset import RuleSet


@dataclass(frozen=True)
class Hand:
    """What is None was left out."""

    dealer: Any  # these two are worked out if they were left out
    deal: list[list[Card]]
    leader: int | None
    plays: list[Card]
    passes: list[list[Card]] | None
    face_up: list[list[Card]] | None
    direction: str | None
    of_family: Json  # the fields that only this family of games has
    scores: list[int] | None
    others: Json  # fields that are not ours
    is_deal_guessed: bool = False  # whether it is unknown who held the cards that were not played
    is_leader_assumed: bool = False  # whether another first leader would fit the record as well


@dataclass(frozen=True)
class Record:
    line: int
    rules: RuleSet
    players: list[str] | None
    hands: list[Hand]
    totals: list[int] | None
    winners: list[int] | None
    others: Json  # fields that are not ours
