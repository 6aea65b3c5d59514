"""Scenarios for each part of the rule bot. `at(down, right)` is a cell, counted from the middle of the board."""

from dataclasses import replace

import numpy as np
import pytest

from gamesbook import halite
from gamesbook.halite import Move, Orders, State
from gamesbook.halite.bots.rule import (
    camping,
    closing,
    converting,
    forecast,
    hunting,
    mining,
    prediction,
    raiding,
    spawning,
    traps,
)
from gamesbook.halite.bots.rule.missions import Mission, Offer, assign_missions
from gamesbook.halite.bots.rule.models import coefficients
from gamesbook.halite.bots.rule.settings import Settings
from gamesbook.halite.bots.rule.view import View
from gamesbook.halite.engine.board import DISTANCE, NEIGHBOURS

FAR = 0  # a corner, as far from the middle as can be
RESERVE = [
    *range(4),
    *range(17, 25),
    *range(420, 424),
]  # ships there make a fleet large enough to spare a pack


def at(down=0, right=0):
    return (10 + down) % 21 * 21 + (10 + right) % 21


def plan(state, *without):
    return halite.rule_agent(without).seated(state, 0).plan(state)


def duty(state, cell, *without):
    result = plan(state, *without)
    index = result.ships.tolist().index(cell)
    return Mission(result.duties.missions[index]), result.duties.targets[index]


def move(state, cell, *without):
    return Move(plan(state, *without).orders.moves[cell])


def run(state, turns, script=lambda state: {}, without=()):
    """Play the bot in seat 0 against the moves, by cell, that `script` gives. Return the last state, and the bot."""
    bot = halite.rule_agent(without).seated(state, 0)
    for _ in range(turns):
        orders = bot.act(state)
        for cell, order in script(state).items():
            orders.moves[cell] = order
        state = state.after(orders)
    return state, bot


def charge(target):
    """Return a script in which seat 1 makes straight for `target`."""
    return lambda state: {ship: DISTANCE[target, NEIGHBOURS[ship]].argmin() for ship in state.ships(1)}


# Missions and mining


def test_the_assignment_beats_first_come_first_served():
    offer = Offer(Mission.MINE, np.array([7, 8]), np.array([[10.0, 9.0], [9.0, 1.0], [-1.0, -1.0]]))
    duties = assign_missions(np.array([1, 2, 3]), [offer])
    assert duties.targets.tolist() == [8, 7, 3]
    assert duties.missions.tolist() == [Mission.MINE, Mission.MINE, Mission.WAIT]


@pytest.mark.parametrize(("far", "target"), [(130, at(0, 1)), (450, at(0, -5))])
def test_a_far_cell_must_be_much_richer(far, target):
    state = State.arrange([(0, at(), 0)], [(0, at())], {at(0, 1): 120, at(0, -5): far})
    assert duty(state, at()) == (Mission.MINE, target)


def test_a_cell_that_hunters_dominate_is_passed_over():
    pack = [(1, at(down, 7), 0) for down in (-2, 0, 2)]
    cells = {at(0, 5): 220, at(0, -5): 200}
    state = State.arrange([(0, at(), 0), *pack], [(0, at())], cells, step=100)
    assert duty(state, at())[1] == at(0, -5)
    assert duty(state, at(), "dominance")[1] == at(0, 5)


@pytest.mark.parametrize(
    ("step", "without", "mined"), [(200, (), False), (200, ("farming",), True), (380, (), True)]
)
def test_a_crop_is_left_to_grow_until_the_harvest(step, without, mined):
    state = State.arrange([(0, at(), 0)], [(0, at())], {at(0, 2): 120}, step=step)
    assert (duty(state, at(), *without)[0] == Mission.MINE) == mined


def test_a_cell_as_near_to_an_enemy_yard_is_no_crop():
    state = State.arrange([(0, at(), 0)], [(0, at()), (1, at(0, 4))], {at(0, 2): 99, at(0, -2): 99})
    view = View(state, 0)
    assert mining.farm(view, mining.tenure(view, Settings())).tolist() == [at(0, -2)]


def test_tenure_fades_with_distance_and_raises_the_floor_of_a_crop():
    view, settings = View(State.arrange([(0, at(), 0)], [(0, at())], step=200), 0), Settings()
    shares = mining.tenure(view, settings)
    outwards = [at(0, right) for right in range(1, 9)]
    assert (shares[outwards[0]], shares[outwards[-1]]) == (1, 0)
    assert (np.diff(shares[outwards]) <= 0).all()
    floors = mining.floors(view, shares, settings)
    assert floors[outwards[0]] > 2 * floors[outwards[-1]]


# Depositing


@pytest.mark.parametrize(("cargo", "mission"), [(20, Mission.MINE), (900, Mission.DEPOSIT)])
def test_a_full_ship_goes_home(cargo, mission):
    state = State.arrange([(0, at(0, 3), cargo)], [(0, at())], {at(0, 3): 150})
    assert duty(state, at(0, 3))[0] == mission


def test_at_most_four_ships_are_bound_for_a_yard():
    ships = [(0, at(down, 4), 900) for down in range(-3, 4)]
    duties = plan(State.arrange(ships, [(0, at())], step=10)).duties
    assert (duties.missions == Mission.DEPOSIT).sum() == 4


def test_a_loaded_ship_takes_the_way_home_that_avoids_hunters():
    for hunters, way in (((at(0, 4), at(-1, 3)), Move.SOUTH), ((at(4, 0), at(3, -1)), Move.EAST)):
        ships = [(0, at(), 400), (0, at(4, 4), 0), *((1, cell, 0) for cell in hunters)]
        assert move(State.arrange(ships, [(0, at(4, 4))], step=100), at()) == way


# Danger and prediction


@pytest.mark.parametrize(("enemy", "brave"), [(0, False), (399, False), (400, False), (401, True)])
def test_a_loaded_ship_goes_only_within_reach_of_heavier_ones(enemy, brave):
    state = State.arrange([(0, at(), 400), (1, at(0, 2), enemy)], [(0, at(0, 5))], step=100)
    assert (move(state, at()) == Move.EAST) == brave


def test_an_enemy_yard_on_the_way_is_not_rammed():
    state = State.arrange([(0, at(), 400)], [(0, at(0, 3)), (1, at(0, 1))], step=100)
    assert move(state, at()) != Move.EAST


def test_a_ship_that_is_sure_to_be_caught_saves_what_it_can():
    ring = [(1, cell, 0) for cell in NEIGHBOURS[at(), 1:]] + [
        (1, at(d, r), 0) for d in (-1, 1) for r in (-1, 1)
    ]
    for cargo, converts in ((2000, True), (300, False)):
        state = State.arrange([(0, at(), cargo), *ring], [(0, FAR)], step=100)
        assert (move(state, at()) == Move.CONVERT) == converts


def test_the_risk_of_a_trap_grows_with_each_quadrant_shut_and_falls_with_an_escort():
    def risk(hunters, *friends):
        pack = [(1, cell, 0) for cell in (at(-3), at(3), at(0, -3), at(0, 3))[:hunters]]
        view = View(State.arrange([(0, at(), 100), *pack, *friends], [(0, at(0, 7))]), 0)
        return traps.trap_chances(view, view.ships[:0])[0][0, Move.STAY]

    assert (np.diff([risk(hunters) for hunters in range(5)]) > 0).all()
    assert risk(4, (0, at(1, 1), 0)) < risk(4)


def test_an_empty_ship_escorts_a_hunted_one():
    pack = [(1, cell, 0) for cell in (at(-2), at(2), at(0, -2), at(1, 2))]
    ships = [(0, at(), 300), (0, at(-2, 3), 0), (0, at(0, 8), 0), *pack]
    assert duty(State.arrange(ships, [(0, at(0, 8))], step=100), at(-2, 3)) == (Mission.ESCORT, at())


def test_a_loaded_enemy_is_expected_to_flee_towards_its_yard():
    view = View(State.arrange([(0, at(0, -1), 0), (1, at(), 500)], [(1, at(-5))]), 0)
    predictor = prediction.Predictor(coefficients("moves", prediction.FEATURES), 4)
    predictor.observe(view)
    chances = predictor.chances[view.hostile][0]
    assert chances.argmax() == Move.NORTH
    assert chances[Move.STAY] + chances[Move.WEST] < 0.05
    assert chances.sum() == pytest.approx(1, abs=1e-5)


def test_the_predictor_learns_that_one_opponent_never_flees():
    state = State.arrange([(0, at(0, -1), 0), (1, at(), 500), (0, 1, 0), (2, 2, 500)])
    predictor = prediction.Predictor(coefficients("moves", prediction.FEATURES), 4)
    predictor.observe(view := View(state, 0))
    before, weights = predictor.chances[view.owners == 1][0, Move.STAY], predictor.weights.copy()
    for _ in range(150):
        predictor.observe(view)
    assert predictor.chances[view.owners == 1][0, Move.STAY] > 10 * before
    assert (predictor.weights[3] == weights[3]).all()


# Hunting


def test_aggressiveness_follows_the_articles_schedule():
    settings = Settings(fierce=0.8, calm=0.3)
    levels = [
        hunting.aggressiveness(step, settings) for step in (49, 50, 109, 110, 170, 230, 290, 319, 320, 399)
    ]
    assert levels == [0, 0.8, 0.8, 0.3, 0.8, 0.3, 0.8, 0.8, 0.3, 0.3]


def test_quadrants_are_equal_and_wrap_round_the_torus():
    sides = [hunting.quadrant(FAR, cell) for cell in range(1, 441)]
    assert np.bincount(sides).tolist() == [0, 110, 110, 110, 110]
    assert [hunting.quadrant(FAR, cell) for cell in NEIGHBOURS[FAR, 1:]] == [1, 2, 3, 4]


def test_four_hunters_take_one_side_each_and_a_fifth_is_not_sent():
    pack = [at(-3), at(0, 3), at(3), at(0, -3), at(5, 1)]
    ships = [*((0, cell, 0) for cell in [*pack, *RESERVE]), (1, at(), 300)]
    result = plan(State.arrange(ships, [(0, FAR)], step=200))
    hunters = result.duties.missions == Mission.HUNT
    sides = dict(zip(result.ships[hunters], result.duties.sides[hunters], strict=True))
    assert sides == dict(zip(pack, range(1, 5), strict=False))


@pytest.mark.parametrize("step", [10, 120, 200])
def test_no_more_ships_hunt_than_the_schedule_allows(step):
    ships = [(0, at(down, 0), 0) for down in range(-5, 5)] + [(1, at(down, 3), 300) for down in (-4, 0, 4)]
    duties = plan(State.arrange(ships, [(0, FAR)], step=step), "guarding").duties
    assert (duties.missions == Mission.HUNT).sum() == int(10 * hunting.aggressiveness(step, Settings()))


def test_a_pack_runs_down_a_miner_that_dodges():
    pack = [(0, cell, 0) for cell in (at(-4), at(0, 4), at(4), at(0, -4), *RESERVE)]
    state = State.arrange([*pack, (1, at(), 300)], [(0, FAR), (1, at(9, 5))], step=180)
    miner = halite.miner_agent().seated(state, 1)
    end, _ = run(state, 12, lambda now: {ship: miner.act(now).moves[ship] for ship in now.ships(1)})
    assert len(end.ships(1)) == 0
    assert end.cargo.sum() + end.bank[0] == 300


def test_the_last_hunter_gains_most_by_shutting_the_way_that_is_open():
    ring = [(0, cell, 0) for cell in (at(-2), at(2), at(0, -2))]
    view = View(State.arrange([*ring, (0, at(-2, 1), 0), (1, at(), 300)], [(1, at(0, 8))], step=200), 0)
    fleeing_east = np.tile(np.arange(5) == Move.EAST, (5, 1)).astype(float)
    gains = closing.squeeze(view, fleeing_east)[view.ships == at(-2, 1)][0]
    assert gains[Move.EAST] > gains[Move.WEST]


def test_cornered_prey_trespassers_and_borrowed_hunters_raise_the_priority():
    def priority(*others, yard=FAR):
        view = View(State.arrange([(1, at(), 200), (0, at(-1), 0), *others], [(0, yard)]), 0)
        return hunting.priorities(view, Settings())[view.afloat == at()][0]

    assert priority(yard=at(1, 1)) > priority()
    assert priority((2, at(2), 0)) == priority((0, at(2), 0)) > priority()
    assert priority((2, at(2), 900)) == priority()
    assert priority((0, at(1, 1), 0)) > 2 * priority((0, at(2), 0))


def test_one_ship_follows_an_empty_intruder_and_none_an_empty_passer_by():
    for intruder, followers in ((at(0, 2), 1), (at(0, 5), 0)):
        ships = [*((0, at(down, 4), 0) for down in (-2, -1, 1, 2)), (1, intruder, 0)]
        duties = plan(State.arrange(ships, [(0, at())], step=200), "guarding").duties
        assert (duties.missions == Mission.HUNT).sum() == followers


# Guarding


@pytest.mark.parametrize(("without", "survives"), [((), True), (("leash",), True), (("guarding",), False)])
def test_a_guard_stops_a_raider(without, survives):
    ships = [(0, at(0, -2), 0), (0, FAR, 0), (1, at(0, 7), 0)]
    state = State.arrange(ships, [(0, at())], {at(0, -4): 500, FAR: 500}, step=20)
    end, _ = run(state, 7, charge(at()), without)
    assert (end.yard_owner[at()] == 0) == survives


def test_a_leashed_guard_works_while_a_sentry_stands():
    ships = [(0, at(), 0), (0, FAR, 0), (1, at(0, 9), 0)]
    state = State.arrange(ships, [(0, at())], {at(0, -1): 400, FAR: 500}, step=20)
    assert (move(state, at()), move(state, at(), "leash")) == (Move.WEST, Move.STAY)


def test_a_sentry_gives_way_to_a_ship_that_unloads():
    end, _ = run(State.arrange([(0, at(), 0), (0, at(1), 300)], [(0, at())], step=20), 1, without=["leash"])
    assert (end.bank[0], len(end.ships(0))) == (300, 2)


def test_a_yard_with_no_guard_spawns_one():
    ships = [(0, FAR + k, 0) for k in range(5)] + [(1, at(0, 1), 0)]
    state = State.arrange(ships, [(0, at())], banks=[500, 0, 0, 0], step=360)
    assert plan(state).orders.spawns[at()]
    assert not plan(state, "guarding").orders.spawns.any()


def test_a_seat_that_rams_is_remembered_as_a_raider():
    state = State.arrange([(0, at(), 0), (0, FAR, 0), (1, at(0, 1), 0)], [(0, at())], step=20)
    _, bot = run(state, 2, charge(at()))
    assert bot.memory.raiding[1] > 5 * bot.memory.raiding[2]


# Camping


@pytest.mark.parametrize(("without", "left"), [((), 0), (("clearing",), 1)])
def test_a_camper_is_rammed_when_patience_runs_out(without, left):
    ships = [(0, at(), 0), (0, at(2), 0), (0, at(-2), 0), (1, at(0, 1), 0)]
    state = State.arrange(ships, [(0, at())], step=20)
    assert len(run(state, camping.PATIENCE - 1, without=without)[0].ships(1)) == 1
    end, _ = run(state, camping.PATIENCE + 6, without=without)
    assert (len(end.ships(1)), end.yard_owner[at()]) == (left, 0)


def test_clearing_a_camper_is_not_mistaken_for_a_raid_and_the_next_is_given_longer():
    ships = [(0, at(), 0), (0, at(2), 0), (0, at(-2), 0), (1, at(0, 1), 0), (1, at(0, -2), 0)]
    end, bot = run(State.arrange(ships, [(0, at())], step=10), 3 * camping.PATIENCE)
    assert (len(end.ships(1)), bot.memory.cleared[1], bot.memory.rams[1]) == (1, 1, 0)


def test_it_camps_until_a_camper_is_sunk():
    fleet = [(0, cell, 0) for cell in range(20)]
    ships = [*fleet, (0, at(0, 1), 0), (0, at(0, 4), 0), (1, at(), 0)]
    state = State.arrange(ships, [(0, FAR), (1, at())], banks=[0, 9000], step=150)
    assert duty(state, at(0, 1)) == (Mission.CAMP, at(0, 1))
    end, bot = run(state, 1, charge(at(0, 1)))
    assert Mission.CAMP not in bot.plan(end).duties.missions
    assert Mission.CAMP in plan(end).duties.missions


# Raids and the forecast


@pytest.mark.parametrize(("step", "total"), [(199, 2180), (200, 1480), (300, 890), (370, 690)])
def test_worth_is_the_articles(step, total):
    state = State.arrange([(0, at(), 100)], [(0, FAR)], banks=[600, 0], step=step)
    assert raiding.worth(state).tolist() == [total, 0]


@pytest.mark.parametrize(
    ("own_bank", "their_bank", "cargo", "guard", "raids"),
    [
        (0, 0, 0, FAR, True),
        (9000, 0, 0, FAR, False),
        (0, 500, 0, FAR, False),
        (0, 0, 9, FAR, False),
        (0, 0, 0, at(), False),
    ],
)
def test_only_an_empty_ship_raids_and_only_the_open_yard_of_a_real_rival(
    own_bank, their_bank, cargo, guard, raids
):
    ships = [(0, at(0, 1), cargo), (0, at(8), 0), (1, guard, 0), (1, FAR + 1, 0)]
    state = State.arrange(ships, [(0, at(8)), (1, at())], banks=[own_bank, their_bank], step=150)
    assert (move(state, at(0, 1)) == Move.WEST) == raids


def test_a_rich_rival_is_raided_once_seen_not_to_spawn_in_defence():
    ships = [(0, at(0, 1), 0), (0, at(8), 0), (1, FAR, 0)]
    state = State.arrange(ships, [(0, at(8)), (1, at())], banks=[0, 5000], step=20)
    assert run(state, 1)[0].yard_owner[at()] == 1
    assert run(state, 2)[0].yard_owner[at()] == -1


def test_idle_ships_raid_the_nearest_rival_at_the_end():
    ships = [(0, at(), 0), (0, FAR, 0), (1, 40, 0), (2, 60, 0)]
    yards = [(0, FAR), (1, at(0, 3)), (2, at(0, -6))]
    state = State.arrange(ships, yards, banks=[9000, 30_000, 9500, 0], step=370)
    assert duty(state, at()) == (Mission.RAID, at(0, -6))
    assert duty(replace(state, step=340), at())[0] != Mission.RAID


def test_the_forecast_sees_a_large_fleet_overtake_a_large_bank():
    ships = [(0, cell, 50) for cell in range(30)] + [(1, cell, 0) for cell in range(300, 304)]
    state = State.arrange(ships, [(0, 50), (1, 350)], np.full(441, 60), banks=[1000, 6000], step=300)
    homes = View(state, 0).homes
    assert forecast.final_banks(state, homes).argmax() == 0
    assert forecast.final_banks(replace(state, step=398), homes).argmax() == 1


# Spawning and converting


def test_the_opening_builds_a_yard_and_spends_the_bank_on_ships():
    end, _ = run(halite.new_game(), 11)
    assert (len(end.yards(0)), len(end.ships(0))) == (1, 9)


@pytest.mark.parametrize(
    ("step", "richness", "wanted"), [(100, 50, 1), (100, 1, 0), (320, 30, 0), (360, 400, 0)]
)
def test_a_ship_is_bought_while_it_can_repay_its_price(step, richness, wanted):
    ships = [(cell % 4, cell, 0) for cell in range(80)]
    state = State.arrange(ships, [(0, at())], np.full(441, richness), banks=[5000] * 4, step=step)
    assert spawning.ships_wanted(View(state, 0), Settings()) == wanted


def test_the_price_of_a_planned_yard_is_not_spent_on_a_ship():
    ships = [(0, at(d, r), 0) for d in range(1, 4) for r in range(4)]
    state = State.arrange(ships, [(0, at())], np.full(441, 100), banks=[600, 0], step=30)
    assert (plan(state).orders.spawns.sum(), plan(state, "expansion").orders.spawns.sum()) == (0, 1)


def test_a_site_has_halite_around_it_and_room():
    patches = {at(d, side * 7 + r): 200 for d in (-1, 1) for r in (-1, 1) for side in (-1, 1)}
    state = State.arrange([(0, at(), 0)], [(0, at()), (1, at(0, -8))], patches)
    site = converting.choose_site(View(state, 0), None, Settings())
    assert DISTANCE[site, at(0, 7)] <= 1


@pytest.mark.parametrize(("without", "yards"), [((), 2), (("expansion",), 1)])
def test_a_large_fleet_builds_another_yard(without, yards):
    ships = [(0, at(d, r), 0) for d in range(3) for r in range(4)]
    state = State.arrange(ships, [(0, at())], np.full(441, 10), banks=[600, 0], step=30)
    assert len(run(state, 12, without=without)[0].yards(0)) == yards


def test_a_fleet_that_has_lost_its_last_yard_builds_one():
    end, _ = run(State.arrange([(0, at(), 600), (0, at(3), 0)], step=200), 1)
    assert end.yards(0).tolist() == [at()]


# The last return


def test_every_cargo_is_banked_by_the_end():
    cells = [at(d, r) for d in (-3, -1, 2, 4) for r in (-4, -1, 3)]
    state = State.arrange([(0, cell, 100) for cell in cells], [(0, at())], np.full(441, 400), step=374)
    end, _ = run(state, 25)
    assert len(end.ships(0)) == 12
    assert end.cargo.sum() < 0.05 * end.bank[0]
    assert run(state, 25, without=["last return"])[0].bank[0] < end.bank[0]


def test_a_rich_ship_that_cannot_get_home_converts_on_the_last_turn():
    state = State.arrange([(0, at(5), 900), (0, at(-5), 400), (0, at(1), 900)], [(0, at())], step=398)
    assert run(state, 1)[0].bank[0] == 400 + 900


def test_orders_are_given_only_to_its_own_units():
    state = State.arrange([(1, at(), 50)], [(1, FAR)], banks=[5000, 5000])
    orders = plan(state).orders
    assert (orders.moves == Orders().moves).all()
    assert not orders.spawns.any()
