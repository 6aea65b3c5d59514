"""The solver and the shortest win on random graphs, with cycles, extra turns, dead ends, caps and dice."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gamesbook import ladder
from gamesbook.ladder import AGAIN, DRAW, LOSS, NEXT, WIN
from gamesbook.ladder.shortest import shortest_win

NODES, EXITS = 5, 3
WORTH = {WIN: 1, DRAW: 0, LOSS: -1}


# The state is the current node, and then for each node 16 bits for each exit: its odds, its sequel and its target.
def moves(state, player):
    exits = state[1 + state[0]]
    return (exits != 0) | (exits >> 16 != 0) << 1 | (exits >> 32 != 0) << 2


def play(state, player, move):
    way = (state[1 + state[0]] >> 16 * move & 255) - 1
    return ladder.bits.replace(state, 0, way % NODES), way // NODES


def odds(state, player, move):
    return state[1 + state[0]] >> 16 * move + 8 & 255


def game_on(graph, cap=None, stuck=LOSS, dice=False):
    words = [
        sum(1 + to + NODES * then + 256 * weight << 16 * k for k, (to, then, weight) in enumerate(exits))
        for exits in graph
    ]
    rules = {"stuck": stuck, "cap": cap, "odds": odds if dice else None, "compile": stuck == LOSS}
    return ladder.Game("Graph", (0, *words), moves, play, **rules)


def graphs(dice):
    def node(weights, least):
        sequels = st.sampled_from([NEXT] * 5 + [AGAIN] * 3 + [WIN, DRAW, LOSS])
        way = st.tuples(st.integers(0, NODES - 1), sequels, weights)
        return st.lists(way, min_size=least, max_size=EXITS)

    def either(least):
        return node(st.integers(1, 9), 2) | node(st.just(0), least) if dice else node(st.just(0), least)

    return st.tuples(either(1), *[either(0)] * (NODES - 1))


def options(graph, node, player, stuck=LOSS):
    """Return for each exit the first player's result, or else the next node and player."""
    found = []
    for to, then, _ in graph[node]:
        turn = player ^ (then != AGAIN)
        if then in WORTH:
            found.append(WORTH[then] * (-1) ** player)
        else:
            found.append((to, turn) if graph[to] else WORTH[stuck] * (-1) ** turn)
    return found


def probabilities(exits):
    total = sum(weight for *_, weight in exits)
    return [Fraction(weight, total) for *_, weight in exits] if total else None


def combine(exits, player, values):
    shares = probabilities(exits)
    return np.dot(shares, values) if shares else (min if player else max)(values)


def expectimax(graph, stuck):
    """Return a function that gives the exact values of a node's exits, with so many plies left."""

    @cache
    def values(node, player, left):
        return [worth(option, left - 1) for option in options(graph, node, player, stuck)]

    def worth(option, left):
        if isinstance(option, int):
            return option
        return combine(graph[option[0]], option[1], values(*option, left)) if left else 0

    return values


def walk(game, choices):
    """Return the unfinished positions on some way from the start."""
    found = [ladder.position(game)]
    for choice in choices:
        here = found[-1].after(choice % len(found[-1].moves))
        found += [here] * (here.result is None)
    return found


caps, stucks = st.integers(1, 9), st.sampled_from([LOSS, WIN, DRAW])
walks = st.lists(st.integers(0, 5), max_size=6)


@settings(max_examples=150)
@given(graphs(dice=False), st.none() | caps, stucks, walks)
def test_every_position_agrees_with_minimax_that_counts_the_plies(graph, cap, stuck, choices):
    path, exact = walk(game_on(graph, cap, stuck), choices), expectimax(graph, stuck)
    here = path[-1]
    left = cap - len(here.history) if cap else 2 * NODES + 1  # no quickest win repeats a node and player
    by_plies = [exact(here.state[0], here.player, plies) for plies in range(1, left + 1)]
    values, best = by_plies[-1], min if here.player else max
    value, soonest = best(values), next((n for n, each in enumerate(by_plies, 1) if best(each)), None)
    lengths = [next((n for n, each in enumerate(by_plies, 1) if each[k]), 0) for k in range(len(values))]
    for solution in ladder.solve(here), ladder.solve(path[len(path) // 2]).at(here):
        assert (solution.value, solution.plies, solution.error) == (value, soonest, 0)
        assert solution.moves["value"].tolist() == values
        assert solution.moves["plies"].fillna(0).tolist() == lengths
        assert solution.winning_moves == tuple(k for k, v in enumerate(values) if v == (-1) ** here.player)
        assert solution.best_moves == tuple(k for k, v in enumerate(values) if v == value)

    line = [here.after(*solution.line[:n]) for n in range(len(solution.line) + 1)]
    assert all(solution.at(each).value == value for each in line[:-1])
    if line[-1].result is None:
        assert (value, cap) == (0, None)
        assert line[-1] in line[:-1]
    else:
        assert line[-1].result == value
        assert soonest in (None, len(solution.line))


@given(graphs(dice=True), caps, stucks, walks)
def test_dice_with_a_cap_agree_with_expectimax_in_fractions(graph, cap, stuck, choices):
    path = walk(game_on(graph, cap, stuck, dice=True), choices)
    here = path[-1]
    values = expectimax(graph, stuck)(here.state[0], here.player, cap - len(here.history))
    for solution in ladder.solve(here), ladder.solve(path[0]).at(here):
        assert_within_error(solution, [combine(graph[here.state[0]], here.player, values), *values], 1e-13)


def assert_within_error(solution, exact, most):
    found = [solution.value, *solution.moves["value"]]
    assert max(abs(Fraction(x) - y) for x, y in zip(found, exact, strict=True)) <= solution.error <= most
    assert (solution.plies, solution.line) == (None, ())


def chain_values(steps):
    """Solve a Markov chain exactly, by eliminating one state after another. A state with no way out is a draw."""
    rows = {state: {} for state in steps}
    for state, outcomes in steps.items():
        for outcome, share in outcomes:
            rows[state][outcome] = rows[state].get(outcome, 0) + Fraction(share)
    for state in steps:
        stays = rows[state].pop(state, 0)
        rows[state] = {to: share / (1 - stays) for to, share in rows[state].items()} or {0: 1}
        for row in rows.values():
            if through := row.pop(state, 0):
                row.update({to: row.get(to, 0) + through * share for to, share in rows[state].items()})
    return {state: row.get(1, 0) - row.get(-1, 0) for state, row in rows.items()}


def maximin(graph):
    """Return the value of each node and player, by trying every pair of strategies that have no memory."""
    states = [(node, player) for node, player in product(range(NODES), range(2)) if graph[node]]

    def strategies(player):
        own = [state for state in states if state[1] == player]
        ways = [
            [list(zip(options(graph, *state), shares, strict=True))]
            if (shares := probabilities(graph[state[0]]))
            else [[(option, 1)] for option in set(options(graph, *state))]
            for state in own
        ]
        return [dict(zip(own, chosen, strict=True)) for chosen in product(*ways)]

    table = [[chain_values(first | second) for second in strategies(1)] for first in strategies(0)]
    return {state: max(min(cell[state] for cell in row) for row in table) for state in states}


GAMBLE = [(0, WIN, 1), (0, LOSS, 2)]


@given(graphs(dice=True))
@example(([(0, AGAIN, 0), (1, AGAIN, 0)], GAMBLE, [], [], []))  # one player would rather stall
@example(([(0, NEXT, 0), (1, AGAIN, 0)], GAMBLE, [], [], []))  # both would
@example(([(0, AGAIN, 0), (1, NEXT, 0)], GAMBLE, [], [], []))  # one could, but does better not to
@example(([(1, AGAIN, 0), (2, AGAIN, 0)], [(0, NEXT, 1), (0, AGAIN, 5)], GAMBLE, [], []))  # through a roll
@example(([(1, NEXT, 1), (0, WIN, 1)], [(1, NEXT, 1), (1, AGAIN, 1)], [], [], []))  # dice that roll for ever
def test_dice_with_cycles_agree_with_the_best_pair_of_strategies(graph):
    exact = maximin(graph)
    values = [exact.get(option, option) for option in options(graph, 0, 0)]
    assert_within_error(ladder.solve(game_on(graph, dice=True)), [exact[0, 0], *values], 1e-9)


@given(graphs(dice=True), st.none() | caps, stucks, st.sampled_from([None, 0, 1]), walks)
def test_no_win_is_shorter_than_the_shortest(graph, cap, stuck, player, choices):
    here = walk(game_on(graph, cap, stuck, dice=True), choices)[-1]
    wanted, layer, lengths = {None: {1, -1}, 0: {1}, 1: {-1}}[player], {(here.state[0], here.player)}, []
    for plies in range(len(here.history) + 1, (cap or len(here.history) + 2 * NODES + 1) + 1):
        layer = {new for old in layer if isinstance(old, tuple) for new in options(graph, *old, stuck)}
        lengths += [plies] * bool(layer & wanted)
    end = shortest_win(here, player)
    assert (len(end.history) if end else None) == min(lengths, default=None)
    if end:
        assert end.history[: len(here.history)] == here.history
        assert ladder.position(here.game, *end.history).result == end.result
        assert end.result in wanted


def test_having_no_move_is_no_fault_at_the_cap():
    game = game_on(([(1, NEXT, 0), (0, LOSS, 0)], [(2, NEXT, 0)], [], [], []), cap=2, stuck=None)
    assert ladder.solve(game).moves["value"].tolist() == [0, -1]
    with pytest.raises(ValueError, match="no legal move"):
        ladder.solve(replace(game, cap=3))
