"""Reading a score sheet of real games."""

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
    set: Changes | None = None,
    seed: int | str | None = None,
    out: Path | None = None,
    force: bool = False,
    threads: Count | None = None,
) -> Result[ScoresResult]:
    """What does our score sheet say? It is a CSV file or an .xlsx workbook.

    `layout`, and `totals` or `per_hand`, settle what the file leaves open.
    """
    from simcore.score_sheets.games import read_sheet  # these import pandas, which is slow
    from simcore.studies.scores import SheetSettings, describe_sheet

    path, used_seed = read_path(file, "the sheet"), read_seed(seed)
    chosen = with_settings(rules, set).checked()
    notice_idle_keys([chosen])
    settings = SheetSettings.read(layout, totals, per_hand, tab)
    folder = out_folder(out, force, [path, *chosen.files])
    sheet = read_sheet(path, chosen, settings.layout, settings.has_totals, settings.tab)
    words = [file, "--rules", *rule_words(chosen), *settings.words(), "--seed", used_seed]
    with open_session({"threads": threads}, folder) as session:
        data = describe_sheet(sheet, chosen, used_seed, session, command_line("scores", *words))
        return finished_anew(Result(data), folder)
