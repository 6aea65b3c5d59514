"""`equilibrium.scan` against playing every reply in full, and against branch and bound."""

import numpy as np
from timing import cpu_seconds

from gamesbook import blotto, equilibrium
from gamesbook.blotto.scoring import margins
from gamesbook.equilibrium.game.armies import magnitude

SOLDIERS, SAMPLE = 30, 100_000


def main():
    game = equilibrium.Game(SOLDIERS, SOLDIERS, range(1, 11))
    mix = equilibrium.approximate_blotto(SOLDIERS, SOLDIERS, game.values, plans=20_000, rounds=100)
    field, results = equilibrium.as_field(mix, game), {}
    sample = blotto.random_plans(field.rules, SAMPLE)
    margins(sample[:1], field)  # compile all three
    equilibrium.scan(mix.plans[:2], game)
    blotto.best_response(field.subset([0, 1]))

    scanned = cpu_seconds(lambda: results.update(scan=equilibrium.scan(mix, game, n_jobs=1)))
    bounded = cpu_seconds(lambda: results.update(proof=blotto.best_response(field, n_jobs=1)))
    played = cpu_seconds(lambda: margins(sample, field)) * field.rules.plan_count / SAMPLE
    if not np.isclose(float(results["scan"].payoff), results["proof"].bound):
        raise SystemExit("The scan and the proof disagree.")
    print(
        f"{magnitude(field.rules.plan_count)} replies to {len(mix):,} plans, scanned in {scanned:.1f} s of CPU"
    )
    print(f"{played / scanned:,.0f} times as fast as the compiled scorer, timed on {SAMPLE:,} of them")
    print(f"{bounded / scanned:.1f} times as fast as branch and bound")


if __name__ == "__main__":
    main()
