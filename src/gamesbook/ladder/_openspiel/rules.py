"""A game of OpenSpiel as the functions that a `Game` takes."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import pyspiel

from gamesbook.ladder._openspiel.naming import KEYS, Histories, Table
from gamesbook.ladder.rules import AGAIN, DRAW, MAX_WORDS, NEXT, State

_NUMBERS = [number for number in range(64 * MAX_WORDS) if number % 64 != 63]  # a mask has 63 bits
MOST_MOVES = len(_NUMBERS)
_CHANCE, _TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
_GROUP = (
    216  # a roll with more outcomes than MOST_MOVES takes two plies: to a group of this many, and within it
)
_REMEMBERED = 1024


class Node(NamedTuple):
    """A state of OpenSpiel, and what can be done in it."""

    state: Any
    actions: dict[int, int]  # by move
    weights: dict[int, int]  # by action, where chance picks


class Rules:
    """Plays by OpenSpiel's states. It remembers the latest, and rebuilds any other from its actions."""

    def __init__(self, game: Any, names: Histories | Table | None = None) -> None:
        self.game, self.root = game, game.new_initial_state()
        self.first = max(_chooser(self.root, 0), 0)  # OpenSpiel's number for the first player
        self.ids = max(game.num_distinct_actions(), game.max_chance_outcomes())  # groups are numbered after
        self.keeps_ids = self.ids <= MOST_MOVES
        self.numbers = _numbers(self.ids) if self.keeps_ids else _NUMBERS
        self.masks = max(self.numbers) // 64 + 1
        self.names = names or Histories(game, self.ids + self.ids // _GROUP * (self.ids > MOST_MOVES) + 1)
        self._nodes: dict[State, Node] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.game, self.names)

    def tabled(self) -> "Rules":
        """Return rules that merge equal states, as far as that is sound."""
        return Rules(self.game, Table(KEYS.get(self.game.get_type().short_name)))

    def reach(self, history: list[int]) -> State:
        """Return the state that some actions lead to."""
        state: State = self.names.start
        for action in history:
            state = self._after(state, action)[0]
        return state

    def moves(self, state: State, player: int) -> tuple[int, ...]:
        """Return the masks of the legal moves."""
        masks = [0] * self.masks
        for move in self.node(state).actions:
            masks[move >> 6] |= 1 << (move & 63)
        return tuple(masks)

    def play(self, state: State, player: int, move: int) -> tuple[State, int]:
        """Return the next state, and what follows."""
        after, child = self._after(state, self.node(state).actions[move])
        if (mover := child.current_player()) == _TERMINAL:
            reward = child.player_return(player ^ self.first)
            return after, DRAW + (reward > 0) - (reward < 0)
        if mover == _CHANCE:  # a roll is the move of whoever chooses after its highest outcome, as in Pig
            mover = _chooser(child, -1)
        return after, AGAIN if mover in (player ^ self.first, _TERMINAL) else NEXT

    def odds(self, state: State, player: int, move: int) -> int:
        """Return the weight of a chance move, or 0."""
        node = self.node(state)
        return node.weights.get(node.actions[move], 0)

    def picture(self, state: State, player: int) -> str:
        """Return OpenSpiel's drawing."""
        here = self.node(state).state
        return str(here.debug_string() if hasattr(here, "debug_string") else here)

    def move_name(self, state: State, player: int, move: int) -> str:
        """Return OpenSpiel's name for a move."""
        node = self.node(state)
        if (group := node.actions[move] - self.ids) >= 0:
            return f"Outcomes from {group * _GROUP}"
        return " ".join(node.state.action_to_string(node.actions[move]).split())

    def node(self, state: State) -> Node:
        """Return what a state stands for."""
        if (node := self._nodes.get(state)) is None:
            history, here = self.names.history(state), self.root.clone()
            trusted = isinstance(self.names, Table)  # an illegal action can crash OpenSpiel
            apply = here.apply_action if trusted else here.apply_action_with_legality_check
            for action in history:
                if action < self.ids:
                    apply(action)
            node = self._remember(state, here, history[-1] if history else 0)
        return node

    def _after(self, state: State, action: int) -> tuple[State, Any]:
        node = self.node(state)
        child = node.state.child(action) if action < self.ids else node.state
        after = self.names.after(state, action, child, not node.weights)
        if after not in self._nodes:
            self._remember(after, child, action)
        return after, child

    def _remember(self, state: State, here: Any, last_action: int) -> Node:
        weights = _weights(here.chance_outcomes()) if here.is_chance_node() else {}
        if last_action >= self.ids:
            weights = {each: weights[each] for each in weights if self.ids + each // _GROUP == last_action}
        elif len(weights) > MOST_MOVES:
            outcomes, weights = weights, {}
            for each, weight in outcomes.items():
                weights[self.ids + each // _GROUP] = weights.get(self.ids + each // _GROUP, 0) + weight
        actions = list(weights) or here.legal_actions()
        if len(actions) > MOST_MOVES:
            raise ValueError(
                f"{self.game} has {len(actions):,} legal moves, over the limit of {MOST_MOVES:,}. Make it smaller."
            )
        if len(self._nodes) >= _REMEMBERED:
            self._nodes = {}
        if self.keeps_ids:
            moves = {self.numbers[action]: action for action in actions}
        else:
            moves = dict(zip(self.numbers, actions, strict=False))
        node = self._nodes[state] = Node(here, moves, weights)
        return node


def _chooser(state: Any, outcome: int) -> int:
    """Return who chooses next, if each roll until then has the outcome at this place in its list."""
    while state.is_chance_node():
        state = state.child(state.legal_actions()[outcome])
    return int(state.current_player())


def _numbers(ids: int) -> list[int]:
    """Number each action by its id. Those that no mask can hold, 63, 127 and so on, come after the last."""
    spare = (number for number in _NUMBERS if number >= ids)
    return [next(spare) if action % 64 == 63 else action for action in range(ids)]


def _weights(outcomes: list[tuple[int, float]]) -> dict[int, int]:
    whole = _whole_numbers(frozenset(chance for _, chance in outcomes))
    return {action: whole[chance] for action, chance in sorted(outcomes) if chance}


@lru_cache(maxsize=256)
def _whole_numbers(chances: frozenset[float]) -> dict[float, int]:
    """Return whole numbers in the ratio of some probabilities: exactly if they are simple fractions."""
    fractions = {chance: Fraction(chance).limit_denominator(2**20) for chance in chances}
    scale = math.lcm(*(fraction.denominator for fraction in fractions.values()))
    if scale > 2**30 or any(abs(fraction - chance) > 1e-15 for chance, fraction in fractions.items()):
        scale = 2**30
    return {chance: max(round(chance * scale), 1) for chance in chances}
