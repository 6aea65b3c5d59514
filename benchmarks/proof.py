"""`blotto.best_response` in plain climbs, beside OR-Tools CP-SAT. It needs round 3; see `blotto.riddler`."""

import os
import time

import numpy as np
from ortools.sat.python import cp_model
from search import plain_climb

from gamesbook import blotto

PEER_SECONDS = 60


def cp_sat(field, hint):
    """Return the best margin and the bound that CP-SAT reaches, starting from the plan `hint`."""
    rules, model = field.rules, cp_model.CpModel()
    # sends[c][s] says that castle c gets more than s soldiers.
    sends = [[model.new_bool_var("") for _ in range(rules.soldiers)] for _ in rules.values]
    for castle, hinted in zip(sends, hint, strict=True):
        for s, more in enumerate(castle):
            model.add_hint(more, s < hinted)
            if s:
                model.add_implication(more, castle[s - 1])
    model.add(sum(map(sum, sends)) == rules.soldiers)
    net = 0
    for plan, copies in zip(*np.unique(field.plans, axis=0, return_counts=True), strict=True):
        steps = [[1, *castle, 0] for castle in sends]
        lead = sum(
            value * (step[s] + step[s + 1] - 1)
            for value, step, s in zip(rules.values, steps, plan, strict=True)
        )
        wins, holds = model.new_bool_var(""), model.new_bool_var("")
        model.add(lead > 0).only_enforce_if(wins)
        model.add(lead >= 0).only_enforce_if(holds)
        net += int(copies) * (wins + holds - 1)
    model.maximize(net)
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = PEER_SECONDS, os.cpu_count()
    status = solver.solve(model)
    if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        raise SystemExit(f"CP-SAT found no plan: {solver.status_name(status)}")
    plan = [sum(map(solver.value, castle)) for castle in sends]
    return blotto.score(plan, field).margin, solver.best_objective_bound / len(field)


def main():
    first = blotto.riddler(1)
    blotto.best_response(first.subset(range(0, 1387, 9)))  # compile
    starts, values = blotto.search(first, 100).start, np.array(first.rules.values)
    began = time.perf_counter()
    for start in starts:
        plain_climb(start, first.plans, values)
    plain = (time.perf_counter() - began) / len(starts)
    print(f"One plain climb: {1000 * plain:.0f} ms")

    for number in (1, 3):
        field, times = blotto.riddler(number), []
        for _ in range(5):
            began = time.perf_counter()
            result = blotto.best_response(field)
            times.append(time.perf_counter() - began)
        seconds = np.median(times)
        print(
            f"Round {number}: {result.bound:.1%} proved in {seconds:.2f} s, or {seconds / plain:.0f} plain climbs"
        )

    found, bound = cp_sat(first, blotto.local_optima(blotto.search(first)).plan[0])
    print(
        f"CP-SAT on round 1, given our best climb and {PEER_SECONDS} s: {found:.1%} found, bound {bound:.1%}"
    )


if __name__ == "__main__":
    main()
