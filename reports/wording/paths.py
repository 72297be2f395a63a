"""Takes the maker's folders out of what is meant to be passed on, such as a page or a chart."""

import re
from pathlib import PureWindowsPath
from typing import Any, TypeVar

Document = TypeVar("Document")

_ROOT = r"(?:[A-Za-z]:[\\/]|/(?!/)|\\\\)"
# A path may have spaces where it is a whole name, or stands in quotes.
_SPACED = rf"""(?:^|(?<=['"])){_ROOT}(?:(?:[^\\/'"\s]| (?![-/]))+[\\/])+[^\\/'"\s]*"""
_UNSPACED = rf"""(?<![\w.~\\/]){_ROOT}(?:[^\\/'"\s]+[\\/])+[^\\/'"\s]*"""
_FULL_PATH = re.compile(f"{_SPACED}|{_UNSPACED}")


def without_full_paths(document: Document) -> Document:
    """Return a copy of some JSON in which each full path keeps only the end that tells it apart."""
    found: set[str] = set()
    _with_texts(document, lambda text: found.update(_FULL_PATH.findall(text)))
    if not found:
        return document
    parts = {path: PureWindowsPath(path).parts[1:] for path in found}

    def shortened(path: re.Match[str]) -> str:
        own = parts[path[0]]
        others = [each for each in parts.values() if each != own]
        sizes = (n for n in range(1, len(own)) if all(each[-n:] != own[-n:] for each in others))
        return "/".join(own[-next(sizes, len(own)) :])

    copied: Document = _with_texts(document, lambda text: _FULL_PATH.sub(shortened, text))
    return copied


def _with_texts(part: Any, change: Any) -> Any:
    if isinstance(part, str):
        return change(part) or part
    if isinstance(part, dict):
        return {_with_texts(key, change): _with_texts(each, change) for key, each in part.items()}
    return [_with_texts(each, change) for each in part] if isinstance(part, list) else part
