"""The rule bot as a whole: its invariants, its stored results, and the fitting and tuning behind it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from halite_reference import environment
from hypothesis import given, settings
from hypothesis import strategies as st

from gamesbook import halite, stored
from gamesbook.halite import Move, State, experiments, fitting, tuning
from gamesbook.halite.ablation import part_effects
from gamesbook.halite.board import NEIGHBOURS
from gamesbook.halite.bots.rule import depositing
from gamesbook.halite.bots.rule.missions import Mission
from gamesbook.halite.bots.rule.settings import PARTS, Settings
from gamesbook.halite.leagues import rate

CROWDED = [row * 21 + column for row in (19, 20, 0, 1, 2, 3) for column in (19, 20, 0, 1, 2, 3)]


@st.composite
def positions(draw):
    """Draw a crowded corner of the board, across both edges."""
    players = draw(st.sampled_from([1, 2, 4]))
    seats, cells = st.integers(0, players - 1) | st.just(0), st.sampled_from(CROWDED)
    ships = draw(st.dictionaries(cells, st.tuples(seats, st.sampled_from([0, 0, 0, 40, 700])), max_size=30))
    yards = {
        cell: ships.get(cell, [seat])[0]
        for cell, seat in draw(st.dictionaries(cells, seats, max_size=5)).items()
    }
    amounts = halite.new_game(seed=draw(st.integers(0, 3))).halite.copy()
    amounts[list(yards)] = 0
    return State.arrange(
        [(seat, cell, 0 if cell in yards else cargo) for cell, (seat, cargo) in ships.items()],
        [(seat, cell) for cell, seat in yards.items()],
        amounts,
        draw(st.lists(st.sampled_from([0, 499, 500, 5000]), min_size=players, max_size=players)),
        draw(st.sampled_from([0, 20, 60, 200, 310, 370, 395, 398])),
    )


@settings(max_examples=250, deadline=None, derandomize=True)
@given(positions(), st.lists(st.sampled_from(list(PARTS)), max_size=2))
def test_no_two_of_its_ships_ever_meet_and_it_orders_only_what_it_can_pay_for(state, without):
    plan = halite.rule_agent(without).seated(state, 0).plan(state)
    ships, moves = state.ships(0), plan.orders.moves
    sailing, converting = ships[moves[ships] != Move.CONVERT], ships[moves[ships] == Move.CONVERT]
    cells = [*NEIGHBOURS[sailing, moves[sailing]], *np.flatnonzero(plan.orders.spawns)]
    assert len(set(cells)) == len(cells)
    assert (state.yard_owner[plan.orders.spawns] == 0).all()
    assert (
        500 * plan.orders.spawns.sum() + np.maximum(500 - state.cargo[converting], 0).sum() <= state.bank[0]
    )
    bound = plan.duties.targets[plan.duties.missions == Mission.DEPOSIT]
    assert np.bincount(bound, minlength=1).max() <= depositing.BERTHS


def test_it_plays_the_same_game_in_kaggles_environment():
    bots = [halite.rule_agent(), halite.rule_agent()]
    ours = halite.play(bots, seed=5, episode_steps=70)
    env = environment(ours[0])
    env.run(bots)
    assert [seat.reward for seat in env.state] == ours.rewards
    assert halite.statistics(ours).mined.iloc[-1] > 2000


def test_four_copies_on_a_symmetric_map_do_not_sink_each_other_in_the_opening():
    for seed in range(3):
        state = halite.new_game(seed=seed)
        bots, launched = [halite.rule_agent().seated(state, seat) for seat in range(4)], set()
        for _ in range(45):
            orders = [bot.act(state) for bot in bots]
            state = state.after(
                halite.Orders(sum(o.moves for o in orders), sum(o.spawns for o in orders) > 0)
            )
            launched |= set(state.ship_id[state.ships(0)])
        assert len(launched) == len(state.ships(0)) + len(state.yards(0)) - 1


def test_an_unknown_part_is_refused():
    for wrong in (["huntin"], 3, [None]):
        with pytest.raises(ValueError, match=r"no part .* Choose from dodging"):
            halite.rule_agent(wrong)
    assert repr(halite.rule_agent("raids")) == repr(halite.rule_agent(["raids", "raids"]))


def replayed(table, game, agent):
    """Play one game of a stored table again, and check its rewards."""
    rows = table[table.game == game]
    replay = halite.play([agent(name) for name in rows.name], int(rows.seed.iloc[0]))
    assert replay.rewards == rows.reward.tolist(), "The bot has changed: rerun the Halite experiments."
    return replay


def test_the_stored_games_against_miners_repeat_and_meet_the_target():
    table, _ = stored.load("halite-miners")
    own = table[table.name == "Rule bot"]
    assert len(own) == 100
    assert (own.place == 1).sum() >= 90
    assert not table.fault.any()
    replayed(table, 1, experiments.entrants().get)


def test_the_stored_league_repeats():
    table, design = stored.load("halite-league")
    opening = halite.league(experiments.entrants(), games=2, seed=design["seed"], n_jobs=1)
    pd.testing.assert_frame_equal(opening.results, table[table.game < 2], check_dtype=False)
    pd.testing.assert_frame_equal(rate(table).history.query("game < 2"), opening.history)


def test_the_stored_games_on_parts_repeat_and_treat_all_parts_alike():
    table, design = stored.load("halite-parts")
    assert table.sort_values("entrant").name.tolist() == [
        ", ".join(off) for off in experiments.parts_design(**design)
    ]
    turns = table.name.str.get_dummies(", ").sum()
    assert set(turns.index) == set(PARTS)
    assert turns.max() < 1.15 * turns.min()
    assert not table.fault.any()
    replayed(table, 0, lambda name: halite.rule_agent(name.split(", ") if name else []))


def test_the_stored_course_of_the_champion_repeats(shared, monkeypatch):
    monkeypatch.setenv(experiments.CHAMPION_VARIABLE, str(shared("halite/champion")))
    table, design = stored.load("halite-course")
    games = map(halite.read_replay, experiments.champion_files()[:: design["every"]])
    banks = [game.banks[200, game.champion] for game in games if len(game) > 200]
    assert table.query("name == 'Champion' and step == 200").halite.item() == round(np.mean(banks), 2)


@pytest.mark.parametrize(
    ("name", "figure", "tolerance"),
    [
        ("spawning", "accuracy", 0.15),
        ("forecast", "error", 0.5),
        ("moves", "accuracy", 0.1),
        ("traps", "auc", 0.1),
    ],
)
def test_a_model_fitted_on_a_few_games_does_about_as_well_as_the_stored_one(shared, name, figure, tolerance):
    table, figures = stored.load(f"halite-{name}")
    files = sorted(shared("halite/champion").iterdir())[:: 18 if name in ("spawning", "forecast") else 70]
    fresh, found = getattr(fitting, f"fit_{name}")(files)
    assert fresh.feature.tolist() == table.feature.tolist()
    assert found[figure] == pytest.approx(figures[figure], rel=tolerance)
    assert np.corrcoef(fresh.coefficient, table.coefficient)[0, 1] > 0.8


def test_experiments_on_real_games_say_what_they_need(monkeypatch, tmp_path):
    monkeypatch.delenv(experiments.CHAMPION_VARIABLE, raising=False)
    with pytest.raises(ValueError, match="Set GAMESBOOK_CHAMPION"):
        experiments.EXPERIMENTS["halite-moves"]()
    monkeypatch.setenv(experiments.CHAMPION_VARIABLE, str(tmp_path))
    with pytest.raises(ValueError, match="holds none"):
        experiments.EXPERIMENTS["halite-course"]()


def test_the_regression_recovers_planted_effects():
    rng, names = np.random.default_rng(0), [", ".join(off) for off in experiments.parts_design(300, 0)]
    table = pd.DataFrame({"game": np.arange(1200) // 4, "name": names})
    richness = rng.uniform(20_000, 60_000, 300).repeat(4)
    table["reward"] = richness - 3000 * table.name.str.contains("raids") + rng.normal(0, 1000, 1200)
    table["place"] = table.groupby("game").reward.rank(ascending=False)
    effects = part_effects(table)
    assert effects.index[0] == "raids"
    assert effects.halite_low["raids"] < 3000 < effects.halite_high["raids"]
    assert effects.halite.drop("raids").abs().max() < 350


def test_tuning_moves_a_setting_towards_the_seats_that_bank_more(monkeypatch):
    game = halite.play([halite.random_agent()] * 4, episode_steps=2)

    def play(bots, seed, episode_steps):
        banks = [[10_000 * np.exp(-(np.log(bot.settings.pace / 30) ** 2)) for bot in bots]]
        return replace(game, banks=np.array(banks))

    start = Settings(pace=10)
    assert next(tuning.tune(start, ["homeward"], seed=0, episode_steps=60)).homeward != start.homeward
    monkeypatch.setattr(tuning, "play", play)
    steps = tuning.tune(start, ["pace"], seed=0)
    end = [next(steps) for _ in range(100)][-1]
    assert end == replace(start, pace=pytest.approx(30, rel=0.05))
