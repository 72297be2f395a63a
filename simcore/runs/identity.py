"""Hashes that tell whether a strategy is still the one that played."""

import os
from collections.abc import Collection
from pathlib import Path

from simcore.formats import hash_of
from simcore.learning.weights import read_weights_file
from simcore.players import sources
from simcore.players.objects import entry_names
from simcore.players.specs import Strategy, objects_among
from simcore.user_code import hashing, loading


def strategy_hash(strategy: Strategy, games: Collection[str]) -> str:
    """Hash what decides a strategy's play in these games. Comments and layout do not count."""
    if strategy.command:  # a program is known by the files that its command names
        return hash_of(Path(word).read_bytes() for word in strategy.command if os.path.isfile(word))
    if objects_among([strategy]):
        return ""
    users = [part for part in strategy.parts if not sources.is_built_in(part.origin)]
    code = [_code_hash(part, games).encode() for part in users]
    weights = [read_weights_file(Path(part.weights)) for part in strategy.parts if part.weights]
    ours = (part for part in strategy.parts if part not in users)
    revisions = [f"revision {n}".encode() for each in ours for n in _revisions(each, games)]
    return hash_of(code + weights + revisions)


def _code_hash(part: Strategy, games: Collection[str]) -> str:
    if part.command:
        return strategy_hash(part, games)
    return hashing.computation_hash(part.origin, entry_names())


def _revisions(built_in: Strategy, games: Collection[str]) -> list[int]:
    # A weaker level also follows a routine, whose margins are tuned to the shipped networks.
    is_own = built_in.weights and built_in.values.get("strength", 1) == 1
    name = "REVISION_WITH_OWN_WEIGHTS" if is_own else "REVISION"
    if built_in.policy and sources.uses_network(built_in.policy.origin):
        name = "REVISION_WITH_LEARNED_POLICY"
    by_game = getattr(loading.load(built_in.origin), name, {})
    return sorted({by_game[game] for game in games if game in by_game})


def is_all_built_in(strategy: Strategy) -> bool:
    return all(sources.is_built_in(part.origin) and not part.weights for part in strategy.parts)
