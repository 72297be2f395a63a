"""Hashes that tell whether a strategy is still the one that played."""

import ast
import inspect
from pathlib import Path

from simcore.identity import hash_of
from simcore.learning.weights import read_weights_file
from simcore.players import sources
from simcore.players.specs import Strategy


def strategy_files(strategy: Strategy) -> list[Path]:
    """A user's strategy and the modules beside it that it calls, or the files a command names."""
    if strategy.command:
        return [Path(word) for word in strategy.command if Path(word).is_file()]
    if sources.is_built_in(strategy.origin):
        return []
    main = Path(inspect.getfile(sources.load(strategy.origin)))
    return [main, *sources.helpers(strategy.origin)]


def strategy_hash(strategy: Strategy) -> str:
    """Comments and layout in a Python strategy do not count."""
    contents = (path.read_bytes() for part in strategy.parts for path in strategy_files(part))
    if strategy.command:
        return hash_of(contents)
    code = [ast.unparse(ast.parse(content)).encode() for content in contents]
    weights = [read_weights_file(Path(part.weights)) for part in strategy.parts if part.weights]
    revisions = [
        f"revision {module.REVISION}".encode()
        for part in strategy.parts
        if sources.is_built_in(part.origin)
        and hasattr(module := sources.load(part.origin), "REVISION")
    ]
    return hash_of(code + weights + revisions)


def is_all_built_in(strategy: Strategy) -> bool:
    return all(sources.is_built_in(part.origin) and not part.weights for part in strategy.parts)
