"""Hashes that tell whether a strategy is still the one that played."""

import os
from collections.abc import Callable
from pathlib import Path

from simcore.formats import hash_of
from simcore.learning.weights import read_weights_file
from simcore.players import sources
from simcore.players.objects import entry_names
from simcore.players.specs import Strategy, objects_among
from simcore.user_code import hashing, loading


def strategy_hash(strategy: Strategy) -> str:
    """Comments and layout in a Python strategy do not count."""
    return _hash(
        strategy, lambda origin: [hashing.computation_hash(origin, entry_names()).encode()]
    )


def has_hash(strategy: Strategy, stored: str) -> bool:
    """Whether a checkpoint of any format may have stored this hash for the strategy."""
    return stored == strategy_hash(strategy) or any(
        stored == _hash(strategy, lambda origin, n=choice: hashing.earlier_sources(origin)[n])  # type: ignore[misc]
        for choice in range(hashing.EARLIER_CHOICES)
    )


def _hash(strategy: Strategy, code_of: Callable[[str], list[bytes]]) -> str:
    if strategy.command:  # a program is known by the files that its command names
        return hash_of(Path(word).read_bytes() for word in strategy.command if os.path.isfile(word))
    if objects_among([strategy]):
        return ""
    users = [part for part in strategy.parts if not sources.is_built_in(part.origin)]
    code = []
    for part in users:
        code += code_of(part.origin) if part.origin else [strategy_hash(part).encode()]
    weights = [read_weights_file(Path(part.weights)) for part in strategy.parts if part.weights]
    ours = (loading.load(part.origin) for part in strategy.parts if part not in users)
    revisions = [f"revision {each.REVISION}".encode() for each in ours if hasattr(each, "REVISION")]
    return hash_of(code + weights + revisions)


def is_all_built_in(strategy: Strategy) -> bool:
    return all(sources.is_built_in(part.origin) and not part.weights for part in strategy.parts)
