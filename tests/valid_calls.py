"""One small valid call of everything on the API page: the arguments that have no default, or a slow one."""

import dataclasses
import inspect
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd

from gamesbook import blotto, convergence, equilibrium, halite, ladder, risk, stored
from gamesbook.blotto import forecasts
from gamesbook.halite import imitation, selfplay, viewer
from gamesbook.halite.arena import comparing

FILES = Path(__file__).parent / "released/files"


class Idle(halite.Bot):
    def act(self, state):
        return halite.Orders()


def valid_calls(folder):
    """Return the arguments of each name, less ``gamesbook.``, and an instance of each class.

    A dataclass of results needs only the instance, since its fields are its arguments.
    """
    calls, instances = {}, {}
    for subject in (_blotto, _convergence, _equilibrium, _risk, _ladder, _halite, _stored):
        own_calls, own_instances = subject(folder)
        calls |= own_calls
        instances |= {type(each): each for each in own_instances}
    return calls, instances


def fields_of(result):
    names = (
        result._fields if isinstance(result, tuple) else [each.name for each in dataclasses.fields(result)]
    )
    return {name: getattr(result, name) for name in names}


def _within(module, **calls):
    return {f"{module}:{name.replace('__', '.')}": arguments for name, arguments in calls.items()}


def _blotto(folder):
    rules, plan = blotto.Rules([1, 2, 3], 10), [2, 3, 5]
    plans = blotto.all_plans(rules)[::6].tolist()
    field = blotto.Field(plans, rules)
    # The first two columns also have a common total, so choosing only those leaves no doubt of the budget.
    (file := folder / "field.csv").write_text("a,b,c\n2,4,4\n0,6,4\n1,1,8\n")
    table, climbs, climb = blotto.standings(field), blotto.search(field, 4), blotto.climb(plan, field)
    folds, families = blotto.cross_validate(field, 2, 2), blotto.families(field, 2)
    backtest = {
        "rounds": [field, field],
        "forecasters": {"last": forecasts.LastRound()},
        "starts": 2,
        "resamples": 2,
    }
    calls = _within(
        "blotto",
        Field={"plans": plans, "rules": rules},
        Field__subset={"entries": [0, 1]},
        Race={},
        Rules={"values": [1, 2, 3]},
        Rules__check={"plan": plan},
        Rules__fault={"plan": plan},
        Rules__from_units={"units": plan},
        Rules__to_units={"plans": plan},
        RunBonus={},
        all_plans={"rules": rules},
        backtest=backtest,
        best_response={"field": field},
        proof_size={"field": field, "score": 0.5, "probes": 10},
        break_ties={"table": table, "field": field, "by": ["points"]},
        place_ranges={"field": field, "resamples": 2},
        season={"tables": [table.assign(name="Red")]},
        climb={"start": plan, "field": field},
        cross_validate={"field": field, "folds": 2, "starts": 2},
        families={"field": field, "count": 2},
        local_optima={"climbs": climbs},
        neighbours={"plan": plan},
        one_more_soldier={"field": field},
        place={"score": 0.25, "table": table},
        placings={"plans": [plan], "field": field, "resamples": 2},
        proportional_plan={"rules": rules},
        random_plans={"rules": rules, "count": 2},
        read_field={"path": file},
        recommend={
            "rules": rules,
            "past": [blotto.Field(plans * 10, blotto.Rules([3, 2, 1], 10))],
            "starts": 2,
        },
        rescale={"field": field, "rules": blotto.Rules([1, 2], 5)},
        riddler={"round": 1},
        round_number_bias={"field": field},
        score={"plan": plan, "field": field},
        search={"field": field, "starts": 2},
        split={"field": field, "folds": 2},
        standings={"field": field},
        validation_summary={"results": folds},
    )
    calls |= _within(
        "blotto.forecasts",
        Blend={"forecasters": [forecasts.LastRound()]},
        LastRound={},
        Mixture={},
        Mixture__fit={"past": [field, field]},
        Mixture__kinds={"last": field},
        Pooled={},
        Pooled__fit={"past": [field]},
        Recipe={},
        Recipe__steps={"last": field},
        best_reply={"forecast": field, "starts": 2},
        mix={"fields": [field, field], "shares": [1, 3]},
        standard_forecasters={},
    )
    calls |= _within(
        "blotto.plots",
        backtest_places={"results": blotto.backtest(**backtest)},
        castle_histograms={"field": field, "table": table},
        climb_path={"result": climb},
        family_profiles={"field": field, "found": families},
        intervals={"gains": blotto.one_more_soldier(field)},
        latin_hypercube={"count": 2},
        leaders={"ranges": blotto.place_ranges(field, 2)},
        plans_in_crowd={"plans": {"mine": plan}, "field": field},
        parallel_coordinates={"field": field, "table": table},
        percentile_curve={"table": table},
        plan_against_field={"plan": plan, "field": field},
        plan_space={"castles": 2},
        popularity={"field": field},
        pruned_boxes={"field": field, "boxes": [((0, 0, 0), (5, 5, 5))]},
        start_spread={"samples": {"all": plans}},
        summits={"climbs": climbs, "table": table},
        validation={"results": folds},
    )
    advice = blotto.recommend(**calls["blotto:recommend"])
    results = [blotto.best_response(field), climb, climb.record, families, advice, advice.margin]
    return calls, [*results, rules, field, forecasts.Mixture(2), forecasts.Pooled(), forecasts.Recipe(2)]


def _convergence(folder):
    scores = [1, 2, 2, 3]
    estimate, curve = convergence.density(scores, 2), convergence.restart_curve(scores, resamples=2)
    calls = _within(
        "convergence",
        density={"scores": scores, "resamples": 2},
        hit_rate={"scores": scores},
        restart_curve={"scores": scores, "starts": [1, 2], "resamples": 2},
        starts_needed={"scores": scores},
        unseen_share={"starts": 10},
    )
    calls |= _within(
        "convergence_plots",
        best_curve={"curve": curve},
        confidence_curve={"curve": curve},
        density={"estimate": estimate, "scores": scores},
    )
    return calls, [estimate, convergence.hit_rate(scores)]


def _equilibrium(folder):
    armies, rows, plan = {"soldiers": 4, "enemy": 4, "values": [1, 1, 1]}, [[3, -1], [-2, 1]], [2, 1, 1]
    game, mix = equilibrium.Game(**armies), equilibrium.Mix(plan)
    solved, solution = equilibrium.solve_blotto(**armies), equilibrium.solve_matrix(rows)
    field = blotto.Field(game.allocations(), blotto.Rules([1, 1, 1], 4))
    entry, learning = equilibrium.entering(mix, field), equilibrium.fictitious_play(rows, 10)
    (file := folder / "matrix.csv").write_text("3,-1\n-2,1\n")
    calls = _within(
        "equilibrium",
        Game=armies,
        Game__check={"strategy": plan},
        Game__matrix={},
        Game__score={"strategy": plan, "other": plan},
        Game__shuffled={"strategy": plan},
        Mix={"plans": [plan]},
        Mix__sample={},
        approximate_blotto={**armies, "plans": 100, "rounds": 1},
        as_field={"mix": mix, "game": game},
        attack={"strategy": plan, "game": game, "starts": 2},
        beat_triangles={"game": game},
        best_counter={"strategy": plan, "game": game},
        check_blotto={"game": game, "value": solved.value, "row": solved.row, "column": solved.column},
        check_matrix={"rows": rows, "value": solution.value, "row": solution.row, "column": solution.column},
        count_beat_triangles={"game": game},
        dominated_strategies={"rows": rows},
        entering={"mix": mix, "field": field},
        exploitability={"strategy": plan, "game": game},
        extreme_equilibria={"game": game},
        extreme_strategies={"rows": rows},
        fictitious_play={"rows": rows, "rounds": 10},
        harden={"strategy": plan, "game": game, "aim": 0.5, "scans": 1},
        other_equilibrium={"rows": rows},
        pure_bounds={"game": game},
        read_matrix={"path": file},
        regret_matching={"rows": rows, "rounds": 10},
        riddler_mix={},
        scan={"strategy": plan, "game": game},
        solve_blotto=armies,
        solve_matrix={"rows": rows},
        solve_points=armies,
        sure_win={"enemy": 2, "values": [1, 1, 1]},
        unbeaten_plans={"game": game},
    )
    calls |= _within(
        "equilibrium.plots",
        army_values={"values": {4: Fraction(0)}, "enemy": 4},
        beat_graph={"game": equilibrium.Game(1, 1, [1, 2]), "ring": [(0, 1)]},
        envelope={"rows": rows, "solution": solution},
        learning_curves={"runs": {"one": learning}},
        marginals={"mixes": {"one": mix}, "values": [1, 1, 1]},
        payoff_grid={"rows": rows, "solution": solution},
        proved_and_searched={"scans": pd.DataFrame({"soldiers": [2], "proved": [0.1], "searched": [[0.1]]})},
        tournament={"entry": entry},
    )
    results = [equilibrium.attack(plan, game, 2), equilibrium.best_counter(plan, game), solved, solution]
    results += [equilibrium.scan(plan, game), equilibrium.harden(plan, game, 0.5, 1)]
    return calls, [*results, equilibrium.solve_points(**armies), entry, learning, game, mix]


def _risk(folder):
    armies, route = {"attackers": 3, "defenders": 2}, {"attackers": 6, "territories": [1, 2]}
    battle, campaign = risk.battle(**armies), risk.campaign(**route)
    chain, defence = risk.markov_chain(1, 1), risk.best_defence(**armies)
    calls = _within(
        "risk",
        Campaign__likely_survivors={},
        Rules={},
        armies_needed={"territories": [1, 2]},
        battle=armies,
        best_defence=armies,
        best_split={**armies, "territories": 2},
        campaign=route,
        comparisons={},
        house_rules={"faces": 8},
        markov_chain=armies,
        roll={},
        roll_table={},
        simulate={**route, "trials": 5},
        win_probability=armies,
        win_table=armies,
    )
    calls |= _within(
        "risk.plots",
        chain_diagram={"chain": chain},
        defence_choices={"result": defence},
        independence={"joint": risk.comparisons()},
        outcomes={"result": battle, "trials": risk.simulate(3, 2, 5)},
        roll_outcomes={"table": risk.roll_table()},
        stages={"result": campaign},
        survivors={"result": campaign},
        win_map={"table": risk.win_table(**armies), "mark": (2, 1)},
    )
    return calls, [battle, campaign, chain, defence, risk.roll(), risk.best_split(3, 2, 2)]


def _ladder(folder):
    game = ladder.game("hexapawn")
    build, strengths = {"game": game, "max_iterations": 2, "games": 10}, {"iterations": [1, 2], "games": 2}
    built, chain = ladder.build(**build), ladder.outcome_chain(game, **strengths)
    review, board = ladder.review(game, max_iterations=1), ladder.boards.Board(3, 3)
    calls = _within(
        "ladder",
        Game__legal_moves={"state": game.start, "player": 0},
        Position__after={},
        differences={"reviews": [review, review]},
        from_openspiel={"name": "tic_tac_toe"},
        play={"game": ladder.position(ladder.game("hexapawn", cap=1)), "iterations": 2, "player": 1},
        review={"game": game, "time_limit": 0.05, "max_iterations": 1, "n_jobs": 1},
        self_play={"game": game, "iterations": 1, "games": 2},
        shortest_win={"game": game},
        Solution__at={"position": ladder.position(game)},
        Solution__flawless={"iterations": 1, "games": 2},
        Solution__near_perfect={"max_iterations": 1},
        build=build,
        game={"name": "hex", "size": 3, "swap": False, "cap": 20},
        outcome_chain={"game": game, **strengths},
        perft={"game": game, "depth": 1},
        position={"game": game, "state": game.start, "player": 0},
        search={"game": game, "iterations": 2},
        solve={"game": game},
        survey={"game": game, "games": 2},
    )
    on_board = {"pieces": 3, "cell": 1, "row": 1, "column": 1, "length": 2, "direction": (0, 1)}
    on_board |= {"rows": 3, "columns": 3}
    for name in ["", *(f".{each}" for each in vars(type(board)) if each[0] != "_")]:
        takes = inspect.signature(getattr(board, name[1:], type(board))).parameters
        calls[f"ladder.boards:Board{name}"] = {key: on_board[key] for key in takes if key in on_board}
    calls |= _within("ladder.bits", mask={"cells": [0, 2]})
    calls |= _within(
        "ladder.plots",
        by_strength={"reviews": [review]},
        challenges={"ladder": built},
        outcome_chain={"chain": chain},
        outcome_chains={"chains": {"one": chain}, "title": "Chains"},
    )
    results = [ladder.position(game), ladder.search(game, 2), ladder.solve(game), ladder.survey(game, 2)]
    return calls, [game, built, review, board, *results]


def _halite(folder):
    (folder / "idle.py").write_text("def agent(observation): return {}")
    state, orders, bots = halite.new_game(), halite.Orders(), [Idle(), Idle()]
    short, seated = {"episode_steps": 3, "games": 2, "n_jobs": 1}, {"state": state, "seat": 0}
    named = {"agents": dict(zip("AB", bots, strict=True)), **short}
    replay, league = halite.play(bots, episode_steps=3), halite.league(**named)
    statistics, edge = halite.statistics(replay), comparing.edge(league.results, "A", "B")
    policy, image, cells = imitation.Policy(views=1), imitation.planes(state, 0), state.ships(0)
    curve = pd.DataFrame(policy.card["curve"])
    test = pd.DataFrame(policy.card["test"])
    calls = _within(
        "halite",
        compare={"one": bots[0], "other": bots[1], "opponents": [], "games": 2, "episode_steps": 3},
        Submission={"path": folder / "idle.py"},
        economy={"replay": replay},
        losses={"replay": replay},
        Bot={},
        Bot__reset={"state": state},
        Bot__seated=seated,
        Replay__orders={"step": 0},
        Replay__save={"path": folder / "saved.json"},
        State__after={"orders": orders},
        State__arrange={"ships": [(0, 1, 2)], "yards": [(0, 5)], "banks": [0, 10]},
        State__from_observation={"observation": state.observation(0)},
        State__observation={"seat": 0},
        State__ships={"seat": 0},
        State__yards={"seat": 0},
        greedy_agent={},
        imitation_agent={},
        league=named,
        miner_agent={},
        new_game={},
        play={"agents": bots, "names": ["A", "B"], "episode_steps": 3},
        random_agent={},
        read_replay={"path": replay.save(folder / "game.json")},
        resimulate={"replay": replay},
        rule_agent={"without": ["hunting"]},
        selfplay_agent={},
        series={"agents": bots, **short},
        statistics={"replay": replay},
    )
    calls |= _within(
        "halite.plots",
        board={"state": state, "radius": 1, "names": ["A", "B", "C", "D"]},
        ratings={"league": league},
        statistic={"table": statistics},
        statistics={"table": statistics, "columns": ["ships"]},
    )
    calls |= _within("halite.viewer", Player__save={"path": folder / "page.html"}, player={"replay": replay})
    calls |= _within("halite.arena.comparing", edge={"results": league.results, "one": "A", "other": "B"})
    calls |= _within(
        "halite.imitation",
        Policy={},
        Policy__by_view={**seated, "previous": None, "cells": cells},
        Policy__log_chances=seated,
        Policy__logits={"images": image[None], "cells": cells},
        Recipe={},
        Recipe__pace={"seen": 0},
        Symmetry__planes={"image": image},
        Symmetry__random={"rng": np.random.default_rng(0)},
        Symmetry__state=seated,
        planes=seated,
        train={"replays": FILES / "replays", "out": folder / "model", "seat": 0},
    )
    calls |= _within(
        "halite.selfplay",
        Player={},
        Player__scores=seated,
        Practice={},
        Schooling={},
        refine={"out": folder / "refined"},
        teach={"out": folder / "pupil"},
        train={"out": folder / "player"},
    )
    calls |= _within(
        "halite.plots.network",
        accuracy={"counts": test, "predictors": [test["predictor"][0]]},
        blocks={"curves": stored.load("halite-blocks")[0]},
        choices={**seated, "log_chances": policy.log_chances(**seated), "radius": 1},
        edges={"by_name": {"A": edge}, "other": "B"},
        learning={"curve": curve},
        planes={"image": image, "names": [imitation.PLANES[0]]},
        practice={"curve": pd.DataFrame(selfplay.Player().card["curve"])},
        scenes={"views": {"first": (state, orders)}, "radius": 1},
    )
    comparison, submission = halite.compare(*bots, [], **short), halite.Submission(folder / "idle.py")
    results = [
        halite.Fault(0, 1, "ERROR"),
        comparison,
        submission,
        league,
        replay,
        edge,
        viewer.player(replay),
    ]
    learnt = [policy, imitation.Recipe(), imitation.Symmetry(), imitation.Training(folder, curve, test)]
    return calls, [*results, *learnt, selfplay.Player(), state, orders]


def _stored(folder):
    saved = {"name": "small", "table": pd.DataFrame({"a": [1]}), "settings": {"seed": 0}, "folder": folder}
    stored.save(**saved)
    return _within("stored", save=saved, load={"name": "small", "folder": folder}), []
