"""The `tricksim` command: options and exit codes. Imports wait until a command needs them."""

import contextlib
import gc
import importlib
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

DEFAULT_RULES = "spardame"
FAILED, BAD_INPUT, TOO_WEAK, INTERRUPTED, PIPE_CLOSED = 1, 2, 3, 130, 141


def _options(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def apply(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _completer(kind: str) -> Callable[[click.Context, click.Parameter, str], list[Any]]:
    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[Any]:
        from click.shell_completion import CompletionItem

        from simcore.players.sources import built_in, styles
        from simcore.rules.ruleset import preset_descriptions

        names = preset_descriptions() if kind == "rules" else [*built_in(), *styles()]
        return [name for name in names if name.startswith(typed)] or [CompletionItem(typed, "file")]

    return complete


_RULES, _STRATEGY = _completer("rules"), _completer("strategy")

# fmt: off
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
_set = click.option("--set", multiple=True, metavar="KEY=VALUE",
                    help="Change a rule. You can give this several times.")
_force = click.option("--force", is_flag=True, help="Overwrite what is already there.")
_seed = click.option("--seed", metavar="N",
                     help="The same seed gives the same result.  [default: a new one]")
_rules = click.option("--rules", default=DEFAULT_RULES, metavar="RULES", shell_complete=_RULES,
                      help="A preset or a rule file.  [default: spardame]")
_recorded_rules = click.option(
    "--rules", metavar="RULES", shell_complete=_RULES,
    help="The Python rule file that the games were played by, or the rules for games that state "
         "none.")
_others = click.option("--others", default="expert", metavar="SPEC", shell_complete=_STRATEGY,
                       show_default=True, help="The strategy that the others are assumed to play.")
_out = click.option("--out", type=click.Path(), metavar="DIR",
                    help="Save the result and its report in this folder.")
_threads = click.option("--threads", metavar="N",
                        help="How many threads play.  [default: one for each core]")
_fail_below = click.option("--fail-below", metavar="X",
                           help="Exit with status 3 if the edge is clearly below X points a hand.")
_own_strategies = _options(
    click.option("--python", is_flag=True, help="Run strategy files as plain Python."),
    click.option("--move-timeout", type=float, metavar="SECONDS",
                 help="How long an exec: bot may take for a move.  [default: 10]"),
)
_machine = _options(
    _threads,
    click.option("--cluster", metavar="ADDRESS",
                 help="Play on the Dask cluster at this address, or with local:N in N processes."),
    click.option("--scalar", is_flag=True,
                 help="Play one game at a time, without vector instructions."),
    click.option("--specialise", default="auto", metavar="always|never|auto",
                 help="Compile an engine for these rules and players.  [default: for a long run]"),
    _json,
)
_playing = _options(
    _set,
    click.option("--games", metavar="N", help="Play this many whole games, such as 5000 or 1M."),
    click.option("--hands", metavar="N", help="Play this many single hands instead of games."),
    _seed,
    _out,
    click.option("--record", type=click.Path(), metavar="FILE",
                 help="Write every game to this .jsonl or .jsonl.gz file."),
    click.option("--hands-table", type=click.Path(), metavar="FILE",
                 help="Write a Parquet row for each hand and side."),
    click.option("--decisions-table", type=click.Path(), metavar="FILE",
                 help="Write a Parquet row for each decision, with its observation."),
    _force,
    _own_strategies,
    click.option("--trainings", metavar="N",
                 help="How many separately trained networks share a learned player's games.  "
                      "[default: 1, and 3 in compare]"),
    _machine,
)
_lineup = _options(
    click.option("-p", "--player", "players", multiple=True, metavar="SPEC",
                 shell_complete=_STRATEGY,
                 help="A strategy to seat: a name, name:key=value, file.py, player.npz or "
                      "exec:COMMAND. The list is repeated round the table.  [default: heuristic, "
                      "and casual in compare]"),
    click.option("--seating", default="rotate", metavar="rotate|all|fixed",
                 help="Play each deal with the players in every rotation, in every order, or "
                      "once."),
    click.option("--give", multiple=True, metavar="SEAT:CARDS",
                 help="Always deal these cards to this seat. It needs --hands."),
    click.option("--precision", metavar="X", help="Play until every win rate is known to ±X."),
)

_COMMAND_SECTIONS = {
    "Simulate games": "run compare",
    "Ask about your own table": "app scores rate guide advise review replay play",
    "Measure and improve a strategy": "duel tournament tune train bot",
    "Saved studies": "resume report",
    "Look things up, or start a file": "rules strategies",
}
# The options that are particular to a command come first, and then these.
_OPTION_SECTIONS = {
    "Rules": "rules set",
    "How much to play": "games hands precision max_games samples trainings seed",
    "Output": "out record html page hands_table decisions_table force as_json",
    "Your own strategies": "python move_timeout",
    "Speed (these change no result)": "threads cluster scalar specialise",
}
# fmt: on


def _write_sections(
    formatter: click.HelpFormatter, sections: Mapping[str, str], rows: Mapping[str, tuple[str, str]]
) -> None:
    for title, names in sections.items():
        if listed := [rows[name] for name in names.split() if name in rows]:
            with formatter.section(title):
                formatter.write_dl(listed)


class _SectionedCommand(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        importlib.import_module("tricksim._public")
        with ctx.obj or contextlib.nullcontext():
            return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        records = ((each.name, each.get_help_record(ctx)) for each in options)
        rows = {name: record for name, record in records if name and record}
        common = " ".join(_OPTION_SECTIONS.values()).split()
        own = " ".join(name for name in rows if name not in common)
        _write_sections(formatter, {"Options": own} | _OPTION_SECTIONS, rows)


@contextlib.contextmanager
def _quiet_endings() -> Iterator[None]:
    """Give Ctrl-C and a closed pipe their usual statuses. click and rich would exit with 1."""
    try:
        yield
    except KeyboardInterrupt:
        raise click.exceptions.Exit(INTERRUPTED) from None
    except (BrokenPipeError, SystemExit) as error:
        if not any(isinstance(each, BrokenPipeError) for each in (error, error.__context__)):
            raise
        _discard_output(1, 2)
        raise click.exceptions.Exit(PIPE_CLOSED) from None


class _SectionedGroup(click.Group):
    command_class = _SectionedCommand

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _quiet_endings():
            return super().parse_args(ctx, args if args or ctx.resilient_parsing else ["--help"])

    def invoke(self, ctx: click.Context) -> Any:
        with _quiet_endings():
            return super().invoke(ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {name: (name, each.get_short_help_str(80)) for name, each in self.commands.items()}
        _write_sections(formatter, _COMMAND_SECTIONS, rows)


@click.group(
    cls=_SectionedGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="tricksim", message="%(prog)s %(version)s")
def tricksim_command() -> None:
    """Simulate card games such as Spar Dame and Spades: compare house rules and measure strategies.

    Example: tricksim run spardame -p heuristic -p random
    """


@tricksim_command.command()
@click.argument("rules", default=DEFAULT_RULES, shell_complete=_RULES)
@_lineup
@click.option("--only-game", metavar="BLOCK.SEATING", help="Play one game of a seed again.")
@_playing
def run(**options: Any) -> None:
    """Play games and report what happens.

    RULES is a preset or a rule file. Without --games or --hands, the run takes five seconds.

    Example: tricksim run spades -p heuristic -p random --games 10k
    """
    _study("run", options)


@tricksim_command.command()
@click.argument("rules", nargs=-1, shell_complete=_RULES)
@click.option(
    "--vary",
    multiple=True,
    metavar="KEY=V1,V2",
    help="Try these values of a rule. With several --vary, every combination is tried.",
)
@click.option(
    "--skill",
    metavar="A,B",
    help="Also measure how often strategy A beats strategy B under each variant.",
)
@click.option(
    "--want",
    multiple=True,
    metavar="FIGURE=GOAL",
    help="Find the variant that comes nearest to a goal, such as hands_per_game=8 or skill=max.",
)
@click.option("--minutes-a-hand", metavar="X", help="How long a hand takes, for --want minutes=45.")
@click.option("--levels", is_flag=True, help="Compare among novice, casual and expert players.")
@click.option("--each", is_flag=True, help="Measure each changed rule by itself too.")
@_lineup
@_playing
def compare(rules: tuple[str, ...], **options: Any) -> None:
    """Measure what a house rule changes.

    All variants play the same deals, and the first is the baseline.

    Example: tricksim compare spardame --vary moon=add,subtract,none --games 10k
    """
    _study("compare", options | {"rules": rules or DEFAULT_RULES})


@tricksim_command.command()
@click.argument("a", shell_complete=_STRATEGY)
@click.argument("b", shell_complete=_STRATEGY)
@_rules
@click.option(
    "--margin",
    default="0.01",
    metavar="X",
    help="Call the two equal if A's share of the wins is within X of a half.",
    show_default=True,
)
@click.option(
    "--max-games",
    default="1M",
    metavar="N",
    help="Stop as undecided after this many games.",
    show_default=True,
)
@click.option("--explain", is_flag=True, help="Say at which kinds of decision A gains or loses.")
@_fail_below
@_playing
def duel(**options: Any) -> None:
    """Find out which of two strategies is stronger.

    The duel stops as soon as the answer is clear, unless --games or --hands sets its length.

    Example: tricksim duel heuristic random --rules spades
    """
    _study("duel", options)


@tricksim_command.command()
@click.argument("source", nargs=-1, metavar="STRATEGY|RECORD...", shell_complete=_STRATEGY)
@click.option(
    "--rules",
    metavar="RULES",
    shell_complete=_RULES,
    help="A preset or a rule file.  [default: a record's own, or spardame]",
)
@_set
@click.option("--hands", metavar="N", help="The most hands to rate.  [default for a strategy: 200]")
@click.option(
    "--against",
    metavar="SPEC",
    shell_complete=_STRATEGY,
    help="Compare the strategy with this other version.",
)
@click.option(
    "--margin",
    metavar="X",
    help="Call two versions equal if they are within X points a hand.  [default: 0.1 in Hearts]",
)
@_fail_below
@click.option("--player", metavar="NAME", help="Rate only this player of the records.")
@_options(_seed, _out, _force, _own_strategies, _threads, _json)
def rate(**options: Any) -> None:
    """Measure how strong a player is, from few hands.

    A strategy plays alone among expert players. In records, each named player is rated.

    Example: tricksim rate heuristic --rules hearts --hands 50
    """
    _study("rate", options)


@tricksim_command.command()
@click.argument("file", type=click.Path())
@_rules
@_set
@click.option(
    "--layout",
    metavar="wide|long|games|bids|sideways",
    help="The sheet's layout.  [default: found from its cells]",
)
@click.option("--totals", is_flag=True, help="The numbers are running totals.")
@click.option("--per-hand", is_flag=True, help="The numbers are each hand's scores.")
@click.option("--tab", metavar="NAME", help="Read only this tab.  [default: all of one shape]")
@click.option(
    "--players", metavar="NAMES", help='Who played, as in "Ann,Bo" or "Ann & Cy,Bo & Di".'
)
@click.option(
    "--ends",
    metavar="number|sizes|date|gap|target|never",
    help="What ends a game.  [default: found from the sheet]",
)
@click.option("--skip", metavar="ROWS", help="Leave out these rows, as in 5,9-12.")
@_options(_seed, _out, _force, _threads, _json)
def scores(**options: Any) -> None:
    """Read a score sheet, and say who is best and how much is luck.

    FILE is a CSV file or an .xlsx workbook.

    Example: tricksim scores sheet.csv --rules hearts --out club
    """
    _study("scores", options)


@tricksim_command.command()
@click.argument("rules", default=DEFAULT_RULES, shell_complete=_RULES)
@_set
@click.option(
    "--versus",
    metavar="RULES",
    shell_complete=_RULES,
    help="Say what to do differently than under these rules.",
)
@_options(_seed, _out, _force, _threads, _json)
def guide(**options: Any) -> None:
    """Write one page on how to play these rules.

    It has a card to bid or pass by, and the habits that are worth most.

    Example: tricksim guide spades-plain --out card
    """
    _study("guide", options)


@tricksim_command.command()
@click.argument("strategies", nargs=-1, shell_complete=_STRATEGY)
@_rules
@_playing
def tournament(**options: Any) -> None:
    """Rate several strategies against each other.

    Every pair plays a duel of --games games.

    Example: tricksim tournament heuristic cautious low random --games 2k
    """
    _study("tournament", options)


@tricksim_command.command()
@click.argument("strategy", shell_complete=_STRATEGY)
@_rules
@click.option(
    "--against",
    metavar="SPEC",
    shell_complete=_STRATEGY,
    help="The rival to beat.  [default: the untuned strategy]",
)
@click.option(
    "--generations",
    default="20",
    metavar="N",
    help="How many rounds of candidates to try.",
    show_default=True,
)
@click.option("--only", multiple=True, metavar="NAME,NAME", help="Tune these parameters alone.")
@_playing
def tune(**options: Any) -> None:
    """Search for a strategy's best parameter values.

    Each candidate plays --games games (default 2000).

    Example: tricksim tune heuristic --rules omnibus --generations 3
    """
    _study("tune", options)


@tricksim_command.command()
@click.argument("rules", nargs=-1, shell_complete=_RULES)
@click.option(
    "--out",
    type=click.Path(),
    required=True,
    metavar="DIR",
    help="Save player.npz and a report in this folder.",
)
@click.option("--hands", metavar="N", help="Train for this many hands.  [default: 1M]")
@click.option(
    "--from",
    "start",
    default="expert",
    metavar="SPEC",
    shell_complete=_STRATEGY,
    show_default=True,
    help="The learned player to start from, or the word scratch to start from nothing.",
)
@click.option(
    "--against", metavar="SPEC", shell_complete=_STRATEGY, help="Learn to beat this rival."
)
@click.option("--house-rules", metavar="N", help="Also learn the rules with up to N keys changed.")
@_options(_set, _seed, _force, _machine)
def train(rules: tuple[str, ...], **options: Any) -> None:
    """Train a player for one or more rule sets by self-play.

    Example: tricksim train hearts --set points.JD=-10 --hands 500k --out jack
    """
    _study("train", options | {"rules": rules or DEFAULT_RULES})


@tricksim_command.command()
@click.argument("folder", type=click.Path(), metavar="DIR")
@click.option("--games", metavar="N", help="Extend the study to this many games in all.")
@click.option("--hands", metavar="N", help="Extend a study of single hands to this many in all.")
@click.option(
    "--add",
    multiple=True,
    metavar="SPEC",
    shell_complete=_STRATEGY,
    help="Enter a further strategy in a tournament. Only its pairs are played.",
)
@click.option(
    "--trust", is_flag=True, help="Run the files and commands of a study that somebody else saved."
)
@_machine
def resume(**options: Any) -> None:
    """Finish or extend a study that was run with --out.

    Example: tricksim resume out --games 20k
    """
    _study("resume", options)


@tricksim_command.command()
@click.argument("folder", type=click.Path(), metavar="DIR")
@click.option("--format", default="html", metavar="html|md", help="Write a web page, or Markdown.")
@_force
def report(folder: str, format: str, force: bool) -> None:
    """Write the tables, charts and report of a saved result again.

    Example: tricksim report out --format md
    """
    import tricksim

    _print(f"Wrote {tricksim.report(folder, format, force)}")


@tricksim_command.command()
@click.argument("file", type=click.Path(allow_dash=True))
@_recorded_rules
@click.option("--check", is_flag=True, help="Check the games without printing them.")
@click.option(
    "--html",
    "page",
    type=click.Path(),
    metavar="PAGE",
    help="Write a web page on which you can step through the games.",
)
@_force
@_json
def replay(
    file: str, rules: str | None, check: bool, page: str | None, force: bool, as_json: bool
) -> None:
    """Show recorded games, and check every move and score.

    Example: tricksim replay games.jsonl --check
    """
    from simcore.files import read_path
    from tricksim._options import named_rules
    from tricksim._reports.games.records import show_games

    html = None if page is None else read_path(page, "--html")
    for text in show_games(
        read_path(file, "the record"), named_rules(rules), check, as_json, html, force
    ):
        _print(text)


@tricksim_command.command()
@click.argument("position", required=False, type=click.Path(allow_dash=True), metavar="[FILE]")
@click.option("--rules", metavar="RULES", shell_complete=_RULES, help="A preset or a rule file.")
@_set
@click.option(
    "--hand", metavar="CARDS", help="The cards you hold now, or by suit: AKQ4.643.A64.AK5."
)
@click.option("--plays", metavar="CARDS", help="Every card played in this hand, in order.")
@click.option("--trick", metavar="CARDS", help="The cards on the table, in order.")
@click.option("--unseen", metavar="CARDS", help="Cards that the others are known to hold still.")
@click.option("--gone", metavar="CARDS", help="Cards that are known to have been played.")
@click.option("--void", multiple=True, metavar="SEAT:SUITS", help="Suits that a seat lacks.")
@click.option("--tricks", metavar="COUNTS", help="The tricks that each seat has taken.")
@click.option("--points", metavar="SCORES", help="The points that each seat has taken.")
@click.option(
    "--ask",
    metavar="pass|blind|bid|draw|play|discard",
    help="The decision to rate.  [default: worked out from the other options]",
)
@click.option("--seat", metavar="N", help="Your seat, counted from 0.")
@click.option("--dealer", metavar="N", help="The dealer's seat.")
@click.option(
    "--pass",
    "pass",
    metavar="DIRECTION",
    help="Where this hand's pass goes: left, right, across, scatter, mixer or none.",
)
@click.option("--passed", metavar="CARDS", help="The cards you gave.")
@click.option("--received", metavar="CARDS", help="The cards you got.")
@click.option("--bids", metavar="BIDS", help="Each seat's bid, with - for a seat that has not bid.")
@click.option("--totals", metavar="SCORES", help="Each side's total before this hand.")
@click.option("--bags", metavar="COUNTS", help="Each side's bags before this hand.")
@click.option(
    "--sets", metavar="COUNTS", help="How often each side has been set, under a set_limit."
)
@click.option("--kitty", metavar="CARDS", help="The kitty's cards, if you have won it.")
@click.option("--turned", metavar="CARD", help="The card that was turned up for trumps.")
@click.option("--trumps", metavar="SUIT", help="This hand's trumps, or none.")
@click.option("--hand-size", metavar="N", help="How many cards each seat was dealt, in Oh Hell.")
@click.option("--hand-number", metavar="N", help="The hand's number in the game, counted from 0.")
@click.option("--pile", metavar="CARDS", help="The rummy's pile, with its top card last.")
@click.option(
    "--hand-sizes", metavar="COUNTS", help="How many cards each seat holds, in the rummy."
)
@click.option("--laid", multiple=True, metavar="SEAT:CARDS", help="Sets that a seat has laid.")
@click.option(
    "--from-pile",
    multiple=True,
    metavar="SEAT:CARDS",
    help="Cards that a seat took with a pile, and still holds.",
)
@_others
@click.option(
    "--player",
    metavar="SPEC",
    shell_complete=_STRATEGY,
    help="Also show what this strategy would do.",
)
@click.option(
    "--samples",
    default="4000",
    metavar="N",
    help="How many possible deals to play out.",
    show_default=True,
)
@_seed
@_json
def advise(
    position: str | None,
    rules: str | None,
    set: tuple[str, ...],
    samples: str,
    seed: str | None,
    as_json: bool,
    **fields: Any,
) -> None:
    """Rate every choice in a position.

    FILE holds the position as JSON, in the form that outside bots are asked.

    Example: tricksim advise --hand "2C 9C KC 4D JD 3H 8H KH AH 2S 5S QS AS" --pass left
    """
    import tricksim

    given = {name: value for name, value in fields.items() if value not in (None, ())}
    with _output_diverted():
        advice = tricksim.advise(
            position, rules=rules, set=set, samples=samples, seed=seed, **given
        )
    _print(advice.to_json() if as_json else advice)


@tricksim_command.command()
@click.argument("strategy", shell_complete=_STRATEGY)
@click.option(
    "--rules",
    metavar="RULES",
    shell_complete=_RULES,
    help="The rules for questions that state none, or the Python rule file that they need.",
)
def bot(strategy: str, rules: str | None) -> None:
    """Let a strategy answer another program's questions.

    Each line of standard input is a question as outside bots get it, and gets one line of JSON.

    Example: tricksim bot expert:strength=0.3
    """
    from tricksim._player import answer_lines, player

    with open(os.dup(1), "w", encoding="utf-8") as answers, _output_diverted():
        for line in answer_lines(player(strategy, rules=rules), sys.stdin.buffer):
            print(line, file=answers, flush=True)


@tricksim_command.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--seat", metavar="N", help="Review only this seat, counted from 0.")
@click.option("--hand", metavar="N", help="Review only this hand, counted from 1.")
@click.option("--game", metavar="N|all", help="Review this game of the file, or all.  [default: 1]")
@_recorded_rules
@_others
@click.option(
    "--samples",
    default="1000",
    metavar="N",
    help="How many possible deals to play out.",
    show_default=True,
)
@click.option(
    "--html",
    type=click.Path(),
    metavar="PAGE",
    help="Write a web page with the verdicts on a card table.",
)
@_options(_seed, _force, _json)
def review(as_json: bool, **options: Any) -> None:
    """Find the costliest decisions of a recorded game.

    Example: tricksim review games.jsonl --seat 0 --hand 1 --html review.html
    """
    import tricksim

    with _output_diverted():
        result = tricksim.review(**options)
    _print(result.to_json() if as_json else result)
    if options["html"]:
        click.echo(f"Wrote {options['html']}.", err=True)


@tricksim_command.command()
@click.argument("rules", default=DEFAULT_RULES, shell_complete=_RULES)
@click.option(
    "-p",
    "--player",
    "players",
    multiple=True,
    default=["casual"],
    metavar="SPEC",
    shell_complete=_STRATEGY,
    help="One strategy for all the others, or one for each seat from your left.  [default: casual]",
)
@click.option("--seat", default="0", metavar="N", help="Your seat, counted from 0.")
@click.option(
    "--record", type=click.Path(), metavar="FILE", help="Save the finished hands in this file."
)
@click.option("--name", default="you", metavar="NAME", help="Your name in the record.")
@_options(_set, _seed, _force, _json)
def play(as_json: bool, **options: Any) -> None:
    """Play a game yourself.

    Example: tricksim play spades-plain -p expert --record mine.jsonl
    """
    import json

    import tricksim

    with _output_diverted() if as_json else contextlib.nullcontext():
        record = tricksim.play(**options)
    if as_json:
        _print(json.dumps(record))


@tricksim_command.command()
@click.option(
    "--port", default="8642", metavar="N", show_default=True, help="0 takes any free port."
)
@click.option("--no-browser", is_flag=True, help="Open no browser.")
@click.option(
    "--data",
    type=click.Path(),
    metavar="DIR",
    help="Where rules and games are kept.  [default: your data folder]",
)
@click.option("--lan", is_flag=True, help="Also serve phones on the local network, by a QR code.")
def app(port: str, no_browser: bool, data: str | None, lan: bool) -> None:
    """Set your rules, play, and get answers in a browser.

    Example: tricksim app
    """
    import tricksim

    tricksim.app(port=port, browser=not no_browser, data=data, lan=lan)


@tricksim_command.command()
@click.argument("rules", required=False, shell_complete=_RULES)
@_set
@click.option("--new", metavar="NAME", help="Write NAME.py, a Python rule file for you to edit.")
@_json
def rules(rules: str | None, set: tuple[str, ...], new: str | None, as_json: bool) -> None:
    """List the presets, or print a rule set as a file to edit.

    Example: tricksim rules spardame --set moon=subtract
    """
    import tricksim
    from tricksim._catalog import new_file
    from tricksim._reports import listings

    if new is not None:
        if rules is not None or set:
            raise click.UsageError("--new writes a file to start from; put the keys in its RULES")
        command = "compare {} --vary penalty=0,5,10"
        _print(listings.new_file(new_file(new, "rules"), command, as_json))
    elif rules is None and not set:
        _print(listings.presets(as_json))
    else:
        with _output_diverted():
            chosen = tricksim.rules(rules or DEFAULT_RULES, set)
        _print(listings.rule_set(chosen, as_json))


@tricksim_command.command()
@click.argument("name", required=False, shell_complete=_STRATEGY)
@click.option("--new", metavar="NAME", help="Write NAME.py, a strategy for you to edit.")
@click.option(
    "--rules", metavar="RULES", shell_complete=_RULES, help="The rules that --new writes it for."
)
@_json
def strategies(name: str | None, new: str | None, rules: str | None, as_json: bool) -> None:
    """List the strategies, or the parameters of the one named.

    Example: tricksim strategies --new my_bot
    """
    import tricksim
    from simcore.rules.ruleset import read_rules
    from tricksim._catalog import new_file
    from tricksim._reports import listings

    if new is None and rules is not None:
        raise click.UsageError("--rules is for --new; leave it out")
    if new is None:
        _print(listings.strategies(tricksim.strategies(), name, as_json))
    elif name is not None:
        raise click.UsageError("--new writes a blank strategy; leave out the other name")
    else:
        with _output_diverted():
            chosen = read_rules(rules or DEFAULT_RULES)
        command = "duel {} random" + f" --rules {chosen.base}" * (rules is not None)
        _print(listings.new_file(new_file(new, "strategy", chosen["game"]), command, as_json))


def _print(text: object) -> None:
    """Flush at once, so that a failure to write is reported as ours."""
    print(text, flush=True)


def _study(name: str, options: dict[str, Any]) -> None:
    import tricksim
    from tricksim._reports.outline import outline
    from tricksim._result import CannotGoOnError

    gc.freeze()  # no later collection need search our modules; a user's files are not loaded yet
    as_json, status = options.pop("as_json"), 0
    if options.get("players") == ():
        del options["players"]
    try:
        with _output_diverted():
            result = getattr(tricksim, name)(**options)
    except tricksim.Interrupted as interruption:
        result, status = interruption.result, INTERRUPTED
    except CannotGoOnError as refusal:
        if refusal.result and not as_json:
            _print(refusal.result)
        raise
    _print(result.to_json() if as_json else result)
    for warning in outline(result.data).warnings:
        click.echo(f"Warning: {warning}", err=True)
    if folder := options.get("out") or options.get("folder"):
        can_resume = status and name != "rate"
        then = "finish it with `tricksim resume`" if can_resume else "open report.html there"
        click.echo(f"Saved in {folder}; {then}.", err=True)
    click.get_current_context().exit(status or TOO_WEAK * result.data.get("failed", False))


@contextlib.contextmanager
def _output_diverted() -> Iterator[None]:
    """Whatever a user's file prints, by any means, goes to standard error.

    On Windows this closes the console handle that `click.echo` has kept, so we use `_print`.
    """
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def _open_closed_streams() -> None:
    """Or the next file to be opened would take a stream's number, and get what is printed."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            stream = open(os.devnull, mode)  # noqa: SIM115 (it stays open to the end)
            os.set_inheritable(stream.fileno(), True)
            setattr(sys, name, stream)


def prepare_process() -> None:
    """Make the settings that are the command's to make, and not a library's."""
    _open_closed_streams()
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        # Windows would give files and pipes a code page that has no card suits.
        is_ours_to_choose = not (stream.isatty() or os.environ.get("PYTHONIOENCODING"))
        encoding = "utf-8" if is_ours_to_choose else None
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin beside ours
    gc.set_threshold(50_000)  # collecting as often as usual takes a tenth of a short command


def run_command(
    words: list[str] | None = None,
    around_work: contextlib.AbstractContextManager[None] | None = None,
) -> int:
    """Run a command, and return its exit status.

    If click reads the words itself, it expands wildcards on Windows. The context `around_work` is
    entered once the command's modules are loaded.
    """
    from simcore.errors import InputError, TricksimError

    try:
        return tricksim_command.main(words, "tricksim", standalone_mode=False, obj=around_work) or 0
    except click.ClickException as error:
        return _complain(error.format_message(), BAD_INPUT)
    except TricksimError as error:
        return _complain(str(error), BAD_INPUT if isinstance(error, InputError) else FAILED)
    except OSError as error:
        _discard_output(1)
        place = error.filename or "cannot write the output"
        return _complain(f"{place}: {error.strerror}", BAD_INPUT)


def _discard_output(*descriptors: int) -> None:
    """Send these streams nowhere, since Python's last flush would fail on them again."""
    for descriptor in descriptors:
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def _complain(message: str, status: int) -> int:
    from simcore.text import printable

    try:
        click.echo(f"Error: {printable(message)}", err=True)
    except BrokenPipeError:
        _discard_output(2)
    return status
