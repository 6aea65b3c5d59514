"""own/bot and its manual, as the author of an agent uses them."""

import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from reports import assert_reads_cleanly, text_of

from gamesbook import halite, stored
from gamesbook._core.resources import ROOT
from gamesbook.chapters.settings.bot import BotSettings
from gamesbook.chapters.settings.halite import HaliteSettings
from gamesbook.publishing import running
from gamesbook.publishing.contents import select

MANUAL = (ROOT / "book/own-bot.md").read_text(encoding="utf-8")
IDLE = "def agent(observation): return {}\n"
FILES = {
    "new.py": IDLE,
    "old.py": "def agent(obs): return dict.fromkeys(obs.players[obs.player][2], 'CONVERT')\n",
    "bad.py": "def agent(obs):\n    return {}['<b>$x$']\n",
    "v1/main.py": IDLE,
    "v2/main.py": "from helper import agent\n",
    "v2/helper.py": IDLE,
    "rivals/main.py": IDLE,
    "rivals/other.py": IDLE,
    "a@b/c.py": IDLE,
}


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, code in FILES.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(code)


@pytest.fixture
def short_games(monkeypatch, no_kernel):
    for name in ("compare", "play", "league"):
        monkeypatch.setattr(halite, name, partial(getattr(halite, name), episode_steps=8))


def test_the_comparisons_share_the_time_limit_and_need_a_pair_of_games(monkeypatch):
    spent = []

    def compare(*_, time_limit, **__):
        spent.append(time_limit)
        return SimpleNamespace(games=2 * (time_limit > 0.2), verdict="undecided")

    monkeypatch.setattr(halite, "compare", compare)
    monkeypatch.setattr("gamesbook.chapters.settings.bot.time", SimpleNamespace(monotonic=lambda: sum(spent)))
    assert len(BotSettings(agents=["Miner"], time_limit=1).compare()) == 2
    assert spent == [0.5, 0.25, 0.125]
    monkeypatch.setattr(halite, "compare", lambda *_, **__: SimpleNamespace(games=0))
    assert BotSettings(time_limit=1).compare() == []


def report(**given):
    (page,) = running.run("own/bot", given)
    assert_reads_cleanly([page])
    return " ".join(text_of(page).split())


def table(name):
    return pd.read_csv(f"report/tables/own-bot-{name}.csv")


@pytest.mark.slow
@pytest.mark.usefixtures("short_games")
@pytest.mark.parametrize(
    ("late", "phrase"),
    [
        ("Random", "No pair of games ended in time, so there is no verdict. Raise time_limit"),
        ("Greedy", "Raise time_limit to meet Greedy, Miner, Rule bot and Hybrid."),
    ],
)
def test_the_page_says_when_no_pair_ended_in_time(monkeypatch, late, phrase):
    def compare(*arguments, names, **options):
        return whole(*arguments, names=names, **options | {"time_limit": 1e-9 if late in names else None})

    whole = halite.compare
    monkeypatch.setattr(halite, "compare", compare)
    words = report(agents="Miner", games=2)
    assert phrase in words
    assert ("Where did the halite go?" in words) == (late != "Random")


@pytest.mark.slow
@pytest.mark.usefixtures("short_games")
def test_the_page_opens_with_the_verdict_and_finds_the_cause():
    words = report(agents="old.py,new.py", opponents="nobody", logs="logs")
    assert (
        "old is worse than new. It finished ahead in 0% of 16 games (95% interval 0% to 47%)" in words[:200]
    )
    assert "Beside new in an average game, old spent 500 more on yards." in words
    assert "otherwise than the first time" not in words
    assert table("losses")[["name", "cause"]].values.tolist() == [["old", "conversion"]]
    assert (len(table("games")), len(list(Path("logs").iterdir()))) == (32, 32)


@pytest.mark.slow
@pytest.mark.usefixtures("short_games")
def test_one_agent_is_placed_among_the_books_bots(monkeypatch):
    class Spender(halite.Bot):
        def act(self, state):
            orders = halite.Orders()
            orders.moves[state.ships(self.seat)] = halite.Move.NORTH if state.step else halite.Move.CONVERT
            orders.spawns[state.yards(self.seat)] = 0 < state.step <= self.seed
            return orders

    bots = {
        "Random": Spender(3),
        "Greedy": Spender(2),
        "Mine": Spender(1),
        "Miner": Spender(0),
        "Rule bot": None,
        "Hybrid": None,
    }
    monkeypatch.setattr("gamesbook.chapters.settings.bot.entrants", lambda: bots)
    words = report(agents="mine", opponents="nobody", checkpoint="games.jsonl")
    assert "Mine is better than Random and Greedy, and worse than Miner." in words[:200]
    assert "its games with Miner, the weakest bot that it did not clearly beat" in words
    assert table("verdicts")["verdict"].tolist() == ["better", "better", "worse"]
    assert Path("games-miner.jsonl").is_file()


@pytest.mark.slow
@pytest.mark.usefixtures("short_games")
@pytest.mark.parametrize("chapter", ["own/bot", "halite/league"])
def test_a_fault_heads_the_page_and_reaches_the_terminal_with_its_traceback(chapter):
    with pytest.warns(UserWarning, match=r'(?s)bad forfeited\. ERROR at step 1.*bad\.py", line 2'):
        (page,) = running.run(chapter, {"agents": "bad.py,new.py", "games": 4})
    words = " ".join(text_of(page).split())
    assert "return {}['<b>$x$']" in words
    assert ("bad forfeited every game" if chapter == "own/bot" else "bad forfeited 4 games") in words
    assert "Your new is" in words or chapter == "own/bot"


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_a_kaggle_game_gets_a_post_mortem(shared):
    words = report(replay=shared("halite/replays/1746731.json.gz"), seat=1)
    assert "Seat 1 finished 4th of 4, after a forfeit: TIMEOUT at step 368. Seat 2 won." in words
    assert len(table("losses")) == 204
    books = table("accounts")
    spent = books[["on_ships", "on_yards", "lost", "afloat", "forfeited", "bank"]].sum(axis=1)
    assert spent.tolist() == (books.start + books.mined + books.captured).tolist()
    assert books.forfeited.tolist() == [0, 50_242, 0, 0]
    assert "Others" not in words


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize("names", [["*Ann*"], ["*Ann*", "others", " ", "others"]])
def test_names_stay_text_and_choose_the_seat(names):
    game = halite.play([halite.random_agent()] * len(names), episode_steps=9)
    words = report(replay=replace(game, names=names).save("game.json"), seat="*Ann*")
    assert f"*Ann* finished {game.places[0]}" in words


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"agents": "new.py,old.py,bad.py"}, "compares two agents"),
        ({"agents": "minor"}, "The book's bots are Hybrid"),
        ({"agents": "new.py,olde.py"}, "There is no file or folder 'olde.py'"),
        ({"agents": "new.py@absent/python"}, "is no program"),
        ({"agents": "a@b"}, "has no main.py"),
        ({"agents": "new.py", "replay": "game.json"}, "not both"),
        ({"agents": "new.py", "seat": 1}, "in a replay"),
        ({"replay": "game.json", "seat": "Random"}, "0 is 'Random', 1 is 'Random'"),
        ({"replay": "game.json", "seat": 2}, "number or name"),
    ],
)
def test_mistakes_are_refused_before_any_game(given, message):
    halite.play([halite.random_agent()] * 2, episode_steps=2).save("game.json")
    with pytest.raises(ValueError, match=message):
        running.check_parameters(select("own/bot"), given)


def test_each_agent_can_have_its_own_interpreter():
    own, others = BotSettings(
        agents=f"a@b/c.py@{sys.executable},v2", opponents="rule bot,v1/main.py"
    ).lineup()
    assert own == {"c": halite.Submission("a@b/c.py", sys.executable), "v2": halite.Submission("v2")}
    assert list(others) == ["Rule bot", "main"]
    assert BotSettings(agents="v2", python=sys.executable).lineup()[0]["v2"].python == Path(sys.executable)


@pytest.mark.parametrize(
    ("agents", "names"),
    [
        ("v1,v2", ["v1", "v2"]),
        ("v1/main.py,v2/main.py", ["v1/main", "v2/main"]),
        ("rivals", ["main", "other"]),
    ],
)
def test_a_league_tells_a_submission_from_a_folder_of_agents(agents, names):
    assert list(HaliteSettings(agents=agents).own_agents()) == names


@pytest.mark.usefixtures("short_games")
def test_a_league_of_format_2_goes_on_with_its_files_and_names(monkeypatch):
    bots = {"Random": halite.random_agent(), "Greedy": halite.greedy_agent()}
    monkeypatch.setattr("gamesbook.chapters.settings.halite.entrants", lambda: bots)
    files = {"main": "v1/main.py", "helper": "v2/helper.py", "main (2)": "v2/main.py"}
    begun, path = halite.league(bots | files, 1, checkpoint="games.jsonl").results, Path("games.jsonl")
    added = r', "(favoured|modules|tracebacks|accounts)": (\[.*?\]|"\w+")'
    path.write_text(re.sub(added, "", path.read_text()).replace('"format": 3', '"format": 2'))
    for _ in range(2):
        league, _ = HaliteSettings(agents="v1,v2", games=2, checkpoint=path).load_league()
        assert league.results.head(4).equals(begun)


@pytest.mark.usefixtures("short_games")
def test_the_manuals_python_runs(capsys):
    (code,) = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    exec(code.replace("games=20", "games=2"), {})
    assert capsys.readouterr().out.startswith("undecided 0.0")
    assert Path("game.html").is_file()


def test_the_manuals_figures_are_the_stored_ones():
    errors, pairing = (stored.load(f"halite-{name}")[0] for name in ("error-rates", "pairing"))
    for row in errors[errors["scores"] == "independent"].itertuples():
        assert f"| {row.share:.0%} | {row.better:.0%} | {row.wrong:.1%} | {row.games:.0f} |" in MANUAL
    assert f"wrong verdicts was {errors['wrong'].max():.1%}" in MANUAL
    for row in pairing.itertuples():
        assert f"| {row.saved:.0%} | {row.low:.0%} to {row.high:.0%} |" in MANUAL
