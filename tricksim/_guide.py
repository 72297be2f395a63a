"""A guide to playing a rule set."""

import pathlib
import tempfile
import time

from reports.guides import PROGRAM
from simcore.cards.streams import derive_seed
from simcore.engine.state import DEFAULT_PRESET
from simcore.errors import InputError
from simcore.formats import Json
from simcore.players.compiling import PlayerOptions
from simcore.players.specs import read_strategy
from simcore.rules.ruleset import RuleSet, RulesSource, notice_idle_keys
from simcore.runs.commands import command_line, rule_words
from simcore.studies.duel import MARGIN, Duel
from simcore.studies.guide import GuideWriter
from simcore.studies.study import Request
from tricksim._options import Count, Path, Settings, files_of, named_rules, read_seed, with_settings
from tricksim._playing import Session, session
from tricksim._result import Result, heading

_COST_HANDS = 30_000
_USUAL_HANDS = 10  # in a game


def guide(
    rules: RulesSource = DEFAULT_PRESET,
    *,
    versus: RulesSource | None = None,
    set: Settings | None = None,
    seed: int | str | None = None,
    out: Path | None = None,
    force: bool = False,
    threads: Count | None = None,
) -> Result:
    """How should I play these rules? With `versus`, it also says what changes from those rules.

    `set` changes `rules` alone. `out` gets the page, and the card as the strategy `guide.py`.
    """
    started, used_seed = time.perf_counter(), read_seed(seed)
    chosen, usual = with_settings(rules, set).checked(), named_rules(versus)
    notice_idle_keys([chosen])
    if usual and usual["game"] != chosen["game"]:
        games = f"{usual.family.title} and {chosen.family.title}"
        raise InputError(f"--versus takes rules of the same game, but these are {games}")
    words = [*rule_words(chosen), *(["--versus", _as_typed(versus, usual)] if usual else [])]
    with session(out, force, threads, files_of(chosen, usual)) as running:
        writer = GuideWriter(chosen, usual, used_seed, running.adapter)
        result = heading("guide", chosen, used_seed) | _card(writer, chosen, used_seed, running)
        result |= writer.habits() | {"command": command_line("guide", *words, "--seed", used_seed)}
        return running.finish(
            result | {"complete": True, "timing": {"seconds": time.perf_counter() - started}}
        )


def _as_typed(source: RulesSource | None, rules: RuleSet) -> object:
    return (
        source
        if isinstance(source, str | pathlib.PurePath)
        else "FILE.toml"
        if rules.differences()
        else rules.base
    )


def _card(writer: GuideWriter, rules: RuleSet, seed: int, running: Session) -> Json:
    """Return the card, with what it costs in a duel against `expert` on fresh deals."""
    if not (fitted := writer.card()):
        return {"card": [], "cost": None}
    card, positions = fitted
    with tempfile.TemporaryDirectory() as folder:
        (path := pathlib.Path(folder, PROGRAM)).write_text(card.program, "utf-8")
        player = running.adapter.equip(read_strategy(path), rules)
        games = _COST_HANDS // min(rules["max_hands"], _USUAL_HANDS)
        # A card decides so seldom that compiling it would take longer than the duel.
        manner = rules.is_single_hand, PlayerOptions(python=True), {"margin": MARGIN}
        duel_seed = derive_seed(seed, "cost") >> 16
        request = Request("duel", (rules,), (writer.expert, player), (), duel_seed, games, *manner)
        duel, examples = running.simulate(Duel(request)), writer.examples(player, positions)
    shown = {"card": card.lines, "card_title": card.title, "card_note": card.note}
    return shown | {"card_examples": examples, "program": card.program, "cost": duel["advantage"]}
