"""Says what a strategy did wrong, and in which position."""

from simcore.cards.notation import CardNames, names_in
from simcore.compiler.primitives import FAILED
from simcore.errors import InputError
from simcore.games.catalog import DECISIONS
from simcore.games.family import Family
from simcore.games.layouts import State, View, view_of
from simcore.players import protocol, sources
from simcore.players.callbacks import AnswerError
from simcore.players.seating import SeatedPlayers, python_decider
from simcore.players.specs import Strategy, fallback_of
from simcore.scripts.loading import describe_exception
from simcore.tricks.lineup import DEFER
from simcore.tricks.state import FUNCTIONS


def describe_failure(
    strategy: Strategy, move: int, state: State, family: Family, players: SeatedPlayers
) -> str:
    """`move` is its answer to the state's question, or FAILED if it raised."""
    view, decision = view_of(state), state.decision
    if move == FAILED and strategy.policy:
        deed = (
            "failed in a play-out, where its policy raised or made an illegal move; "
            f"seat {strategy.policy.name} itself to see why"
        )
    elif move == FAILED:
        error, players.callbacks.error = players.callbacks.error, None
        deed = raised(error or _raise_again(strategy, decision, view), strategy)
    else:
        deed = f"answered {_answer_text(move, decision, names_in(view.rules))}, which is not legal"
    return describe_deed(strategy, deed, state, family)


def describe_deed(strategy: Strategy, deed: str, state: State, family: Family) -> str:
    helped = f" (or its fallback, {strategy.fallback.name})" if strategy.fallback else ""
    position = describe_position(view_of(state), state.decision, family)
    return f"the strategy {strategy.name}{helped} {deed}\n  Position: {position}"


def _raise_again(strategy: Strategy, decision: int, view: View) -> BaseException | None:
    """Compiled code loses its exception; the same function as plain Python shows it."""
    if sources.is_built_in(strategy.origin):
        return None
    if FUNCTIONS[decision] not in sources.left_out(strategy.origin):
        decide, view.params = python_decider(strategy, decision)
        try:
            if decide(view) != DEFER:
                return None
        except Exception as error:
            return error
    return _raise_again(fallback_of(strategy), decision, view)


def raised(error: BaseException | None, strategy: Strategy) -> str:
    if error is None:
        return "raised an exception in compiled code (add --python to see it)"
    if isinstance(error, AnswerError):
        return str(error)
    return f"raised {describe_exception(error, strategy.origin)}"


def _answer_text(answer: int, decision: int, names: CardNames) -> str:
    try:
        name = DECISIONS[decision].name(answer, names)
    except InputError:
        name = names.listed(answer) if answer > 0 else str(answer)
    if isinstance(name, list):
        return " ".join(name) or "no card"
    return str(name)


def describe_position(view: View, decision: int, family: Family) -> str:
    asked, task = protocol.question(view, decision, family), DECISIONS[decision].task(view)
    on_table = [card for _, card in asked["plays"][view.play_count - view.position :]]
    lists = {"holding": asked["hand"], "on the table": on_table, "legal": asked["legal"]}
    parts = [f"{label}: {' '.join(map(str, items))}" for label, items in lists.items() if items]
    return "; ".join([f"hand {view.hand_number + 1}, seat {view.seat} to {task}", *parts])
