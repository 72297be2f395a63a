"""The types of a trick game's view and rulebook, as a type checker sees them in a strategy."""

from typing import TYPE_CHECKING

from simcore.tricks.view import TrickRules, TrickView

if TYPE_CHECKING:
    from simcore.games.hearts.state import HeartsRules
    from simcore.games.oh_hell.steps import OhHellRules
    from simcore.games.spades.state import SpadesRules

    class Rules(HeartsRules, SpadesRules, OhHellRules):
        """One strategy may play every trick game, so it may name the fields of any."""

    class View(TrickView):
        rules: Rules

else:
    Rules, View = TrickRules, TrickView
