"""The rule bot as a whole: its invariants, its stored results, and the fitting and tuning behind it."""

from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest
from halite_positions import assert_safe_and_affordable, positions, together
from halite_reference import environment
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from gamesbook import cli, halite, stored
from gamesbook.experiments import EXPERIMENTS
from gamesbook.halite import experiments
from gamesbook.halite.arena import playing, tuning
from gamesbook.halite.arena.ablation import part_effects
from gamesbook.halite.bots.rule import depositing, fitting
from gamesbook.halite.bots.rule.missions import Mission
from gamesbook.halite.bots.rule.pirate import Pirate
from gamesbook.halite.bots.rule.settings import PARTS, Settings


@pytest.mark.slow
@settings(max_examples=250, deadline=None, derandomize=True)
@given(positions(), st.lists(st.sampled_from(list(PARTS)), max_size=2))
def test_no_two_of_its_ships_ever_meet_and_it_orders_only_what_it_can_pay_for(state, without):
    plan = halite.rule_agent(without).seated(state, 0).plan(state)
    assert_safe_and_affordable(state, plan.orders)
    bound = plan.duties.targets[plan.duties.missions == Mission.DEPOSIT]
    assert np.bincount(bound, minlength=1).max() <= depositing.BERTHS


@pytest.mark.slow
def test_it_plays_the_same_game_in_kaggles_environment():
    bots = [halite.rule_agent(), halite.rule_agent()]
    ours = halite.play(bots, seed=5, episode_steps=70)
    env = environment(ours[0])
    env.run(bots)
    assert [seat.reward for seat in env.state] == ours.rewards
    assert halite.statistics(ours).mined.iloc[-1] > 2000


@pytest.mark.slow
def test_four_copies_on_a_symmetric_map_do_not_sink_each_other_in_the_opening():
    for seed in range(3):
        state = halite.new_game(seed=seed)
        bots, launched = [halite.rule_agent().seated(state, seat) for seat in range(4)], set()
        for _ in range(45):
            state = state.after(together(bots, state))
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


@pytest.mark.slow
def test_the_stored_games_against_miners_repeat_and_meet_the_target():
    table, _ = stored.load("halite-miners")
    own = table[table.name == "Rule bot"]
    assert len(own) == 100
    assert (own.place == 1).sum() >= 90
    assert not table.fault.any()
    replayed(table, 1, experiments.entrants().get)


def test_the_stored_league_repeats():
    table, _ = stored.load("halite-league")
    assert set(table.name) == set(experiments.entrants())
    assert not table.fault.any()
    # A network's games can differ between processors, so take one without.
    has_network = table.name.str.contains("Hybrid|network").groupby(table.game).any()
    replayed(table, has_network.idxmin(), experiments.entrants().get)


@pytest.mark.slow
def test_the_stored_games_on_parts_repeat_and_treat_all_parts_alike():
    table, design = stored.load("halite-parts")
    assert table.sort_values("entrant").name.tolist() == [
        ", ".join(off) for off in experiments.parts_design(**design)
    ]
    turns = table.name.str.get_dummies(", ").sum()
    assert set(turns.index) == set(PARTS)
    assert turns.max() < 1.15 * turns.min()
    assert table.name.str.get_dummies(", ").sum(axis=1).groupby(table.seat).sum().nunique() == 1
    assert not table.fault.any()
    replayed(table, 0, lambda name: halite.rule_agent(name.split(", ") if name else []))


@pytest.mark.slow
def test_the_stored_course_repeats_and_it_opens_as_well_as_the_champions_opponents(shared, monkeypatch):
    monkeypatch.setenv(experiments.CHAMPION_VARIABLE, str(shared("halite/champion")))
    table, design = stored.load("halite-course")
    at = table.set_index(["name", "step"])
    games = [halite.read_replay(file) for file in experiments.champion_files()[:: design["every"]]]
    banks = [game.banks[200, game.champion] for game in games if len(game) > 200]
    assert at.halite["Champion", 200] == round(np.mean(banks), 2)
    openings = []
    for game in games:
        steps = count(1)  # a shorter game would change the bot's plans, so cut a full one off
        monkeypatch.setattr(playing, "decided", lambda active, steps=steps: next(steps) == 50)
        own = halite.play([halite.rule_agent()] * 4, start=game[0], names=["Rule bot"] * 4)
        openings.append(halite.statistics(own))
    fresh = experiments.average(openings).set_index(["name", "step"])
    assert fresh.to_dict() == at.loc[fresh.index].to_dict(), "The bot has changed: rerun the experiments."
    for ours, step in ((fresh, 50), (at, 100)):
        for column in ("ships", "mined"):
            assert ours[column]["Rule bot", step] > 0.95 * at[column]["His opponents", step]


@pytest.mark.slow
def test_it_keeps_its_fleet_and_beats_a_pirate_and_a_miner():
    game = halite.play([halite.rule_agent(), Pirate(), halite.miner_agent(), Pirate()], seed=7)
    assert game.places[0] == 1
    assert len(game[350].ships(0)) >= 10


def test_a_game_can_start_from_any_first_position():
    start = halite.new_game(2, seed=3)
    game = halite.play([halite.miner_agent()] * 2, seed=9, start=start, episode_steps=20)
    assert game.rewards == halite.play([halite.miner_agent()] * 2, seed=3, episode_steps=20).rewards
    assert (game.halite[0] == start.halite).all()
    for wrong in (game[1], halite.new_game(4), "map"):
        with pytest.raises(ValueError, match="start must be a State at step 0 with 2 players"):
            halite.play([halite.miner_agent()] * 2, start=wrong)


@pytest.mark.slow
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
        EXPERIMENTS["halite-moves"].run(tmp_path)
    monkeypatch.setenv(experiments.CHAMPION_VARIABLE, str(tmp_path))
    with pytest.raises(ValueError, match="holds none"):
        EXPERIMENTS["halite-course"].run(tmp_path)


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
        banks = [[1e6 * np.exp(-(np.log(bot.settings.pace / 30) ** 2)) for bot in bots]]
        return replace(game, banks=np.array(banks))

    start = Settings(pace=10)
    assert next(tuning.tune(start, ["homeward"], seed=0, episode_steps=60)).homeward != start.homeward
    monkeypatch.setattr(tuning, "play", play)
    steps = tuning.tune(start, ["pace"], seed=0)
    end = [next(steps) for _ in range(100)][-1]
    assert end == replace(start, pace=pytest.approx(30, rel=0.05))


@pytest.mark.slow
def test_the_command_tunes_and_resumes_to_the_same_settings(tmp_path, monkeypatch):
    def command(games, *more):
        words = ["tune", "homeward", "pace", "--steps", "30", "--games", str(games), *more]
        return CliRunner().invoke(cli.app, words, catch_exceptions=False).stdout

    whole, saved = command(3), ["--checkpoint", str(tmp_path / "tuning.json")]
    default, tuned = map(float, whole.splitlines()[1].removeprefix("homeward").split())
    assert tuned != default == Settings().homeward
    assert command(2, *saved) != whole == command(3, *saved)
    monkeypatch.delattr(tuning, "play")
    assert command(3, *saved) == whole
    with pytest.raises(ValueError, match=r"no setting 'without'\. Choose from homeward"):
        command(1, "without")
