"""Hashes that tell whether the engine or a strategy is still the one that played."""

import ast
import functools
import hashlib
import inspect
from collections.abc import Iterable
from pathlib import Path

from simcore.players import sources
from simcore.players.specs import Strategy

_ROOT = Path(__file__).parents[1]
_PLAYING_CODE = ("compiler", "cards", "tricks", "games", "rules", "players", "../strategies")


def _hash(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


@functools.cache
def engine_hash() -> str:
    paths = (path for folder in _PLAYING_CODE for path in sorted((_ROOT / folder).rglob("*.py")))
    return _hash(path.read_bytes().replace(b"\r\n", b"\n") for path in paths)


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
    contents = (path.read_bytes() for path in strategy_files(strategy))
    if strategy.command:
        return _hash(contents)
    return _hash(ast.unparse(ast.parse(content)).encode() for content in contents)
