"""Reading a score sheet of real games."""

from collections.abc import Sequence

from simcore.engine.state import DEFAULT_PRESET
from simcore.files import read_path
from simcore.results.scores import ScoresResult
from simcore.rules.ruleset import RulesSource, notice_idle_keys
from simcore.runs.commands import command_line, rule_words
from tricksim._options import Changes, Count, Path, read_seed, with_settings
from tricksim._result import Result, finished_anew
from tricksim._session import open_session, out_folder


def scores(
    file: Path,
    rules: RulesSource = DEFAULT_PRESET,
    *,
    layout: str | None = None,
    totals: bool = False,
    per_hand: bool = False,
    tab: str | None = None,
    players: str | Sequence[str] | None = None,
    ends: str | None = None,
    skip: str | int | Sequence[int] | None = None,
    set: Changes | None = None,
    seed: int | str | None = None,
    out: Path | None = None,
    force: bool = False,
    threads: Count | None = None,
) -> Result[ScoresResult]:
    """What does our score sheet say? It is a CSV file or an .xlsx workbook.

    The options from `layout` to `skip` each set a part of how it is read.
    """
    from simcore.score_sheets.sheet import read_sheet  # these are slow to import
    from simcore.studies.scores import SheetSettings, describe_sheet

    path, used_seed = read_path(file, "the sheet"), read_seed(seed)
    chosen = with_settings(rules, set).checked()
    notice_idle_keys([chosen])
    settings = SheetSettings.read(
        layout=layout,
        totals=totals,
        per_hand=per_hand,
        tab=tab,
        players=players,
        ends=ends,
        skip=skip,
    )
    folder = out_folder(out, force, [path, *chosen.files])
    sheet = read_sheet(path, chosen, settings.told())
    words = [file, "--rules", *rule_words(chosen), *settings.words(), "--seed", used_seed]
    with open_session({"threads": threads}, folder) as session:
        data = describe_sheet(sheet, chosen, used_seed, session, command_line("scores", *words))
        return finished_anew(Result(data), folder)
