"""What a report says of a result. Each kind has a subclass in `kinds/` or `comparison/`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar, cast

from simcore.results import AnyResult
from simcore.results.common import Heading, RulesDescription
from simcore.results.play import Play, StartingHands
from simcore.stats.metrics import Rows
from simcore.text import counted, listed

from .wording import names
from .wording.text_table import TextTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Data = TypeVar("Data", bound=AnyResult)
TidyRows: TypeAlias = Iterator[tuple[str, Rows]]  # rows for data tables, by the tables' names
Charts: TypeAlias = Iterator[tuple[str, Callable[[], "Figure"]]]  # what draws each, by its name


class Report(Generic[Data]):
    """A subclass imports its charts only when they are asked for, since matplotlib is slow."""

    is_about_bots = True  # whether its figures come from blocks of simulated games

    def __init__(self, result: Data, starting_hands: StartingHands | None = None) -> None:
        self.result, self.starting_hands = result, starting_hands or {}

    @property
    def heading(self) -> Heading | None:
        """The result as that of a study. Advice and reviews are none."""
        return cast(Heading, self.result) if "complete" in self.result else None

    def rule_sets(self) -> dict[str, RulesDescription]:
        """Return the rules that were played, by their labels if there are several."""
        return {"": cast(RulesDescription, self.result)}

    def runs(self) -> Sequence[Play]:
        """Return the parts of the result that each have their own games."""
        return ()

    def all_runs(self) -> Sequence[Play]:
        """Return those parts at every level of play, if the result has several."""
        return self.runs()

    def has_games(self) -> bool:
        return not self.runs() or self.runs()[0]["games"] > 0

    def is_decided(self) -> bool:
        """Whether the result has its answer, however wide its intervals are."""
        return False

    def title(self) -> str:
        return f"{self.result['kind'].capitalize()}: {names.rules_in_words(self.rule_sets()[''])}"

    def played(self) -> str:
        """Say how much was played, and by whom."""
        return self._played_by([names.player(each) for each in self.strategy_names()])

    def strategy_names(self) -> list[str]:
        seated = (entry["name"] for run in self.all_runs() for entry in run["strategies"])
        return list(dict.fromkeys(seated))

    def findings(self) -> Iterable[str]:
        raise NotImplementedError

    def headline_count(self) -> int:
        """Return how many of the findings a page shows above its first scorecard."""
        return 1

    def flaws(self) -> Iterable[str]:
        return ()

    def scorecards(self) -> Iterable[TextTable]:
        return ()

    def tables(self) -> Iterable[TextTable]:
        raise NotImplementedError

    def rows(self) -> TidyRows:
        raise NotImplementedError

    def charts(self) -> Charts:
        """Yield every chart of the result, the main one first."""
        return iter(())

    def idle_charts(self) -> Iterable[str]:
        """Return the charts that would say nothing, which a report leaves out."""
        return ()

    def method(self) -> Iterable[str]:
        """Return what is particular to this kind of study's method."""
        return ()

    def _played_by(self, players: Sequence[str]) -> str:
        runs = self.all_runs()
        games, hands = sum(run["games"] for run in runs), sum(run["hands"] for run in runs)
        amount = f"{counted(games, 'game')} ({counted(hands, 'hand')})"
        if runs and runs[0]["single_hands"]:
            amount = counted(hands, "single hand")
        return self._timed(f"{amount} played by {listed(players)}")

    def _timed(self, text: str) -> str:
        assert self.heading
        return f"{text}; seed {self.heading['seed']}, {self.heading['timing']['seconds']:.1f} s."
