"""Hashes that tell whether a strategy is still the one that played."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from types import ModuleType

from simcore.formats import hash_of
from simcore.learning.weights import read_weights_file
from simcore.players import sources
from simcore.players.objects import entry_names
from simcore.players.specs import Strategy, objects_among
from simcore.user_code import hashing, loading


def strategy_hash(strategy: Strategy, games: Collection[str]) -> str:
    """Hash what decides a strategy's play in these games. Comments and layout do not count."""
    return _hash(
        strategy, games, lambda origin: [hashing.computation_hash(origin, entry_names()).encode()]
    )


def has_hash(strategy: Strategy, games: Collection[str], stored: str) -> bool:
    """Whether a checkpoint of any format may have stored this hash for the strategy."""
    return stored == strategy_hash(strategy, games) or any(
        stored
        == _hash(strategy, games, lambda origin, n=choice: hashing.earlier_sources(origin)[n])  # type: ignore[misc]
        for choice in range(hashing.EARLIER_CHOICES)
    )


def _hash(strategy: Strategy, games: Collection[str], code_of: Callable[[str], list[bytes]]) -> str:
    if strategy.command:  # a program is known by the files that its command names
        return hash_of(Path(word).read_bytes() for word in strategy.command if os.path.isfile(word))
    if objects_among([strategy]):
        return ""
    users = [part for part in strategy.parts if not sources.is_built_in(part.origin)]
    code = []
    for part in users:
        code += code_of(part.origin) if part.origin else [strategy_hash(part, games).encode()]
    weights = [read_weights_file(Path(part.weights)) for part in strategy.parts if part.weights]
    ours = (loading.load(part.origin) for part in strategy.parts if part not in users)
    revisions = [f"revision {n}".encode() for each in ours for n in _revisions(each, games)]
    return hash_of(code + weights + revisions)


def _revisions(built_in: ModuleType, games: Collection[str]) -> list[int]:
    by_game = getattr(built_in, "REVISION", {})
    return sorted({by_game[game] for game in games if game in by_game})


def is_all_built_in(strategy: Strategy) -> bool:
    return all(sources.is_built_in(part.origin) and not part.weights for part in strategy.parts)
