"""The `Game` that `from_openspiel` returns."""

from dataclasses import dataclass, field, replace
from typing import Any

from gamesbook.ladder._openspiel import searching
from gamesbook.ladder._openspiel.loading import title
from gamesbook.ladder._openspiel.rules import Rules
from gamesbook.ladder.positions import Position
from gamesbook.ladder.rules import HostedGame, State, Tried


@dataclass(frozen=True, kw_only=True)
class OpenSpielGame(HostedGame):
    """A game of OpenSpiel."""

    rules: Rules = field(repr=False)
    mcts_bot: bool = field(repr=False)

    def search(
        self, state: State, plies_left: int | None, iterations: int, exploration: float, seed: int
    ) -> Tried:
        node, game = self.rules.node(state), self.rules.game
        if self.mcts_bot and plies_left is None and searching.scores_only_wins(game):
            tried = searching.by_openspiel(game, node.state, iterations, exploration, int(seed))
        else:
            tried = searching.in_python(node.state, plies_left, iterations, exploration, int(seed))
        moves = {action: move for move, action in node.actions.items()}
        return tuple((moves[action], visits, points) for action, visits, points in tried)

    def merged(self) -> "OpenSpielGame":
        """Return a copy for the solver, which merges equal states and so must remember all that it meets."""
        return replace(self, **_functions(self.rules.tabled()))

    def adopt(self, position: Position) -> Position:
        """Return a position of another copy of this game as one of this copy. Return any other as it is."""
        other = position.game
        if not (isinstance(other, OpenSpielGame) and (other.name, other.cap) == (self.name, self.cap)):
            return position
        return replace(position, game=self, state=self.rules.reach(other.rules.names.history(position.state)))


def create(game: Any, cap: int | None, mcts_bot: bool) -> OpenSpielGame:
    """Wrap a loaded game."""
    name, rules = title(game), Rules(game)
    rules.node(rules.names.start)  # which refuses too many moves
    return OpenSpielGame(
        name=name if mcts_bot else f"{name} without MCTSBot",
        cap=cap,
        description=f"{game.get_type().long_name}, by the rules of OpenSpiel.",
        compile=False,
        mcts_bot=mcts_bot,
        **_functions(rules),
    )


def _functions(rules: Rules) -> dict[str, Any]:
    has_chance = (
        rules.game.max_chance_outcomes() > 0 or rules.root.is_chance_node()
    )  # Chess960 does not say so
    functions = {name: getattr(rules, name) for name in ("moves", "play", "picture", "move_name")}
    return {
        "rules": rules,
        "start": rules.names.start,
        "odds": rules.odds if has_chance else None,
        **functions,
    }
