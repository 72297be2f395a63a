"""Reading a score sheet of real games."""

import time

from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError, unknown
from simcore.files import read_path
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import RulesSource, notice_idle_keys
from simcore.runs.commands import command_line, flagged, rule_words
from simcore.studies.levels import LevelTables
from simcore.studies.rating import LEARNED
from simcore.text import as_name
from tricksim._options import Count, Path, Settings, read_seed, with_settings
from tricksim._playing import session
from tricksim._result import Result, heading


def scores(
    file: Path,
    rules: RulesSource = DEFAULT_PRESET,
    *,
    layout: str | None = None,
    totals: bool = False,
    per_hand: bool = False,
    tab: str | None = None,
    set: Settings | None = None,
    seed: int | str | None = None,
    out: Path | None = None,
    force: bool = False,
    threads: Count | None = None,
) -> Result:
    """What does our score sheet say? It is a CSV file or an .xlsx workbook.

    `layout`, and `totals` or `per_hand`, settle what the file leaves open.
    """
    from simcore.score_sheets.games import read_sheet  # these import pandas, which is slow
    from simcore.score_sheets.layouts import GAMES, LAYOUTS
    from simcore.studies.scores import describe_players, describe_table

    started, path, used_seed = time.perf_counter(), read_path(file, "the sheet"), read_seed(seed)
    chosen = with_settings(rules, set).checked()
    notice_idle_keys([chosen])
    if totals and per_hand:
        raise InputError("--totals and --per-hand say opposite things; give one of them")
    if layout is not None and as_name(layout) not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    has_totals = totals if totals or per_hand else None
    sheet = read_sheet(path, chosen, layout and as_name(layout), has_totals, tab)
    words = [
        file,
        "--rules",
        *rule_words(chosen),
        *["--totals"] * totals,
        *["--per-hand"] * per_hand,
    ]
    words += flagged("--layout", filter(None, [layout])) + flagged("--tab", filter(None, [tab]))
    with session(out, force, threads, [path, *chosen.files]) as running:
        levels = running.simulate(
            LevelTables(chosen, running.adapter.equip(read_strategy(LEARNED), chosen), used_seed)
        )
        result = heading("scores", chosen, used_seed) | {
            "command": command_line("scores", *words, "--seed", used_seed),
            "complete": True,
            "layout": sheet.layout,
            "totals": sheet.has_totals,
            "unused_columns": sheet.unused_columns,
            "games": len(sheet.games),
            "unfinished": sum(not game.is_over for game in sheet.games),
            "hands": sum(len(game.totals) for game in sheet.games) * (sheet.layout != GAMES),
            **describe_players(sheet, chosen),
            **describe_table(sheet, chosen, levels["levels"]),
            "problems": [{"row": row, "message": text} for row, text in sheet.problems],
        }
        return running.finish(result | {"timing": {"seconds": time.perf_counter() - started}})
