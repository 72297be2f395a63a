"""A guide to playing a rule set."""

import pathlib

from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError
from simcore.results.guides import GuideResult
from simcore.rules.ruleset import RuleSet, RulesSource, notice_idle_keys
from simcore.runs.commands import command_line, optional, rule_words
from simcore.studies.guides.guide import GuideWriter
from tricksim._options import Changes, Count, Path, files_of, named_rules, read_seed, with_settings
from tricksim._result import Result, finished_anew
from tricksim._session import open_session, out_folder


def guide(
    rules: RulesSource = DEFAULT_PRESET,
    *,
    versus: RulesSource | None = None,
    set: Changes | None = None,
    seed: int | str | None = None,
    out: Path | None = None,
    force: bool = False,
    threads: Count | None = None,
) -> Result[GuideResult]:
    """How should I play these rules? With `versus`, it also says what changes from those rules.

    `set` changes `rules` alone. `out` gets the page, and the card as the strategy `guide.py`.
    """
    used_seed = read_seed(seed)
    chosen, usual = with_settings(rules, set).checked(), named_rules(versus)
    notice_idle_keys([chosen])
    if usual and usual["game"] != chosen["game"]:
        games = f"{usual.family.title} and {chosen.family.title}"
        raise InputError(f"--versus takes rules of the same game, but these are {games}")
    words = [*rule_words(chosen), *optional("--versus", usual and _as_typed(versus, usual))]
    folder = out_folder(out, force, files_of(chosen, usual))
    with open_session({"threads": threads}, folder) as session:
        command = command_line("guide", *words, "--seed", used_seed)
        data = GuideWriter(chosen, usual, used_seed, session).write(command)
        return finished_anew(Result(data), folder)


def _as_typed(source: RulesSource | None, rules: RuleSet) -> object:
    if isinstance(source, str | pathlib.PurePath):
        return source
    return "FILE.toml" if rules.differences() else rules.base
