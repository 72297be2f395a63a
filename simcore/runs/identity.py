"""Hashes that tell whether a strategy is still the one that played."""

from pathlib import Path

from simcore.identity import hash_of
from simcore.learning.weights import read_weights_file
from simcore.players import sources
from simcore.players.specs import Strategy, objects_among
from simcore.scripts import loading


def strategy_files(strategy: Strategy) -> list[Path]:
    """A user's strategy and the modules beside it that it calls, or the files a command names."""
    if strategy.command:
        return [Path(word) for word in strategy.command if Path(word).is_file()]
    return [] if sources.is_built_in(strategy.origin) else loading.files_of(strategy.origin)


def strategy_hash(strategy: Strategy) -> str:
    """Comments and layout in a Python strategy do not count."""
    if strategy.command:
        return hash_of(path.read_bytes() for path in strategy_files(strategy))
    if objects_among([strategy]):
        return ""
    users = [part for part in strategy.parts if not sources.is_built_in(part.origin)]
    code = [
        text
        for part in users
        for text in (
            loading.code_of(part.origin) if part.origin else [strategy_hash(part).encode()]
        )
    ]
    weights = [read_weights_file(Path(part.weights)) for part in strategy.parts if part.weights]
    revisions = [
        f"revision {module.REVISION}".encode()
        for part in strategy.parts
        if sources.is_built_in(part.origin)
        and hasattr(module := loading.load(part.origin), "REVISION")
    ]
    return hash_of(code + weights + revisions)


def is_all_built_in(strategy: Strategy) -> bool:
    return all(sources.is_built_in(part.origin) and not part.weights for part in strategy.parts)
