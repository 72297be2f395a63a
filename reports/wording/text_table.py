"""A table as text, ready to lay out."""

from dataclasses import dataclass

_PHONE_COLUMNS, _PHONE_CHARACTERS = 3, 30
_LONG_CELL = 30  # characters, which take the room of another column


@dataclass(frozen=True)
class TextTable:
    """The first `text_columns` are words and the rest figures. The terminal leaves details out.

    A page has the details after its charts, except for the prominent ones. The `marked` cells, by
    row and column, stand out, and `note` says why.
    """

    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1
    is_detail: bool = False
    marked: frozenset[tuple[int, int]] = frozenset()
    note: str = ""
    is_prominent: bool = False

    @property
    def is_wide(self) -> bool:
        """Whether the columns do not fit side by side on a phone."""
        longest = max((len(cell) for row in self.rows for cell in row), default=0)
        columns = zip(self.header, *self.rows, strict=True)
        narrowest = sum(max(map(_longest_unbroken, column)) for column in columns)
        too_many = len(self.header) + (longest > _LONG_CELL) > _PHONE_COLUMNS
        return too_many or narrowest > _PHONE_CHARACTERS


def _longest_unbroken(cell: str) -> int:
    return max(map(len, cell.replace(" ± ", "_±_").split()), default=0)
