import json
import os
import re
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import papermill
import pytest
from bs4 import BeautifulSoup
from reports import assert_reads_cleanly, text_of

from gamesbook import blotto, ladder, risk
from gamesbook._core.resources import ROOT
from gamesbook.publishing import execution, running
from gamesbook.publishing.contents import Chapter, select

QUICK = {"time_limit": 1, "starts": 200, "resamples": 100, "fold_starts": 10}
NAMES = ["<script>alert(1)</script>", "=HYPERLINK(1)", "$x^2$", "*Ann*", "[a](http://b)", "王伟", "{eval}`1`"]


@pytest.mark.parametrize(
    ("target", "parameters", "cause"),
    [
        ("bloto", {}, "no part or chapter 'bloto'"),
        ("blotto", {"feild": 2}, "Did you mean 'field'"),
        ("blotto/field", {"starts": 10}, "blotto/field has no parameter 'starts'"),
        ("blotto", {"starts": "many"}, "starts must be a whole number"),
        ("blotto", {"starts": "1.5"}, "starts must be a whole number"),
        ("blotto", {"starts": "0"}, "at least 1"),
        ("blotto", {"starts": "5000000"}, "limit"),
        ("blotto", {"seed": True}, "seed must be a whole number"),
        ("blotto", {"strict": "maybe"}, "true or false"),
        ("blotto", {"sampling": "sobol"}, "latin or multinomial"),
        ("blotto", {"values": "a,b"}, "list of numbers"),
        ("blotto", {"values": "1,2,3"}, "3 values for 10 castles"),
        ("blotto", {"plan": "50,50"}, "2 numbers for 10 castles"),
        ("blotto", {"start": [11] * 10}, "110 soldiers"),
        ("blotto", {"field": "absent.csv"}, "no such file"),
        ("risk", {"defenders": "3,4.5"}, "defenders must be a whole number"),
        ("risk", {"defenders": "2,500"}, "thousands"),
        ("risk", {"garrison": "1,2,3"}, "2 here"),
        ("risk", {"target": "80"}, "0.8 or 80%"),
        ("risk", {"retreat_at": "20"}, "never roll"),
        ("risk/roll", {"faces": "100"}, "sorted ways"),
        ("blotto", {"scoring": "relay"}, "runs, race, or a Python file"),
        ("blotto", {"step": "0.3"}, "divide one soldier"),
        ("blotto", {"rounds": "1,absent.csv"}, "no such file"),
        ("blotto", {"resamples": 20_000}, "forecast chapter, resamples is 20,000"),
        ("equilibrium", {"soldiers": 100}, "run equilibrium/perfect alone"),
        ("equilibrium", {"values": "0,5"}, "nothing to decide"),
        ("equilibrium", {"plan": "4,4,4"}, "sends 12 soldiers"),
        ("equilibrium", {"payoff": "wins"}, "sign or margin"),
        ("equilibrium/perfect", {"enemy": 1000}, "too many for the flow program"),
        ("equilibrium/perfect", {"field": "absent.csv"}, "no such file"),
        ("blotto", {"field": "7"}, "Riddler round"),
        ("blotto", {"field": 2, "strict": "true"}, "row 556"),
        ("blotto", {"rounds": []}, "round"),
        ("risk", {"target": "1/0%"}, "0.8 or 80%"),
        ("risk", {"defenders": pd.DataFrame([[3, 4, 5]], columns=[1, 2, 3])}, "list of numbers"),
        ("risk", {"rules": risk.Rules()}, "rules must be plain text or numbers"),
        ("ladder", {"game": ladder.game("hex")}, "game must be plain text or numbers"),
        (None, {}, "target must name a part or a chapter, such as 'blotto/field', not None"),
        (["risk"], {}, r"target must .* not \['risk'\]"),
        ("risk", "seed=1", "parameters must be a dict .* not 'seed=1'"),
        ("risk", [], r"parameters must be a dict .* not \[\]"),
        ("risk", {1: 2}, "no parameter 1. Choose from"),
    ],
)
def test_mistakes_are_refused_before_a_cell_runs(tmp_path, monkeypatch, target, parameters, cause):
    monkeypatch.setattr(papermill, "execute_notebook", lambda *args, **options: pytest.fail("a cell ran"))
    with pytest.raises(ValueError, match=cause):
        running.run(target, parameters, tmp_path / "report")
    assert not (tmp_path / "report").exists()


@pytest.mark.parametrize("out", [None, 3, b"report", ["report"]])
def test_out_must_be_a_path(out):
    with pytest.raises(ValueError, match=f"out must be the path of a folder.* not {re.escape(repr(out))}"):
        running.run("risk", out=out)


@pytest.mark.parametrize(
    "plan", ["[10,10,10,10,10, 10,10,10,10,10]", "10 " * 10, (10,) * 10, np.full(10, 10)]
)
def test_lists_reach_the_chapter_as_plain_lists(plan):
    assert json.dumps(running.check_parameters(select("blotto"), {"plan": plan})) == json.dumps(
        {"plan": [10] * 10}
    )


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_an_office_tournament(tmp_path, monkeypatch, round_1):
    plans = round_1.plans[100:1300:100]
    entries = pd.DataFrame([*plans, [11] * 10], columns=[f"Castle {c}" for c in range(1, 11)])
    entries.insert(0, "Name", [f"{name} {i}" for i, name in enumerate((NAMES * 2)[:13])])
    entries.to_csv(tmp_path / "a {b}.csv", index=False)
    monkeypatch.chdir(tmp_path)
    with pytest.warns(blotto.FieldWarning, match="row 14"):
        pages = running.run("blotto", {"field": "a {b}.csv", "plan": "10," * 9 + "10", **QUICK}, "report")

    assert [path.name for path in pages] == [
        "blotto-field.html",
        "blotto-climb.html",
        "blotto-confidence.html",
        "blotto-proof.html",
        "blotto-forecast.html",
    ]
    assert_reads_cleanly(pages)
    for path in pages:
        soup = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        assert not soup.select("script[src], link, iframe")
        assert len(soup.select("script")) == len(soup.select("form.widget")) == (path == pages[0])
        assert all(image["src"].startswith("data:image/png") and image["alt"] for image in soup.select("img"))
        assert all((path.parent / link["href"]).is_file() for link in soup.select("a"))
        assert "it sends 110 soldiers" in text_of(path)
        assert "budget of 100 soldiers for 10 castles worth 1 to 10" in text_of(path)
    assert all(name in text_of(pages[0]) for name in entries.Name)

    expected = blotto.standings(blotto.Field(plans, blotto.Rules()))
    saved = pd.read_csv("report/tables/blotto-field-standings.csv")
    assert saved.wins.tolist() == expected.wins.tolist()
    assert saved.name.tolist() == [re.sub("^=", "'=", name) for name in entries.Name[expected.index]]
    assert f"goes to {entries.Name[expected.index[0]]}," in text_of(pages[0])
    assert nbformat.read(pages[0].with_suffix(".ipynb"), 4).metadata.gamesbook.format == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("values", "soldiers", "entries"), [(range(3, 54), 538, 60), ([0.5, 1], 2, 2)], ids=["51 castles", "tiny"]
)
@pytest.mark.usefixtures("no_kernel")
def test_other_games(tmp_path, values, soldiers, entries):
    np.savetxt(tmp_path / "f.csv", blotto.random_plans(blotto.Rules(values, soldiers), entries), "%d", ",")
    pages = running.run("blotto", {"field": tmp_path / "f.csv", "values": values, **QUICK}, tmp_path)
    assert_reads_cleanly(pages)
    assert f"{soldiers} soldiers for {len(values)} castles" in text_of(pages[0])


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_other_rules_a_scoring_file_and_several_rounds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rules = blotto.Rules([1, 2, 3, 4], 10, step=0.1)
    for seed in (1, 2, 3):
        np.savetxt(f"{seed}.csv", blotto.random_plans(rules, 30, seed), "%.1f", ",")
    (tmp_path / "mine.py").write_text("from gamesbook.blotto import Race\n\nfirst_to_4 = Race(4)\n")
    parameters = {"field": "1.csv", "rounds": "1.csv,2.csv,3.csv", "step": "0.1", "ranking": "points"}
    pages = running.run("blotto", {**parameters, "scoring": "mine.py:first_to_4", **QUICK}, "report")
    assert_reads_cleanly(pages)
    assert all(
        "ranked by average points" in text_of(path) and "{measure}" not in text_of(path) for path in pages
    )
    assert "This is unproved" in text_of(pages[3])
    assert "Round 3 had 30 entries" in text_of(pages[4])


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_thirteen_castles(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("GAMESBOOK_DATA", str(shared("riddler/clean")))
    pages = running.run("blotto", {"field": "5", **QUICK}, tmp_path)
    assert_reads_cleanly(pages)
    assert "895 entries, each with a budget of 100 soldiers for 13 castles" in text_of(pages[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("parameters", "sentence"),
    [
        ({"attackers": "10", "defenders": "10", "rules": "capital"}, "Your chance of taking it is 19.0%"),
        (
            {"attackers": "2", "defenders": "1,1,1", "attacker_dice": "1", "faces": "8"},
            "Your attackers would run out, however well they rolled.",
        ),
    ],
)
@pytest.mark.usefixtures("no_kernel")
def test_a_players_own_situation(tmp_path, parameters, sentence):
    pages = running.run("risk", {**parameters, "trials": 500}, tmp_path)
    assert_reads_cleanly(pages)
    assert sentence in text_of(pages[1])


@pytest.mark.slow
def test_plain_papermill_on_round_2(tmp_path):
    command = [sys.executable, "-m", "papermill", ROOT / "book/blotto/field.ipynb", "out.ipynb"]
    command += ["-p", "field", "2", "-p", "plan", "0,8,11,15,4,25,4,4,6,23"]
    command += ["-p", "strict", "false", "-r", "soldiers", "None", "-r", "families", "3", "-r", "seed", "0"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"JUPYTER_DATA_DIR": str(tmp_path)})
    notebook = (tmp_path / "out.ipynb").read_text(encoding="utf-8")
    assert "A margin of 28.7% took **123rd place**" in notebook
    assert "Of the 3 families" in notebook
    assert [path.name for path in tmp_path.glob("*.csv")] == []


@pytest.mark.slow
def test_plain_papermill_takes_true_and_options(tmp_path):
    command = [sys.executable, "-m", "papermill", ROOT / "book/ladder/levels.ipynb", "out.ipynb"]
    command += ["-p", "sequential", "true", "-p", "options", "cap:9", "-p", "threshold", "55%"]
    command += ["-r", "games", "100", "-r", "max_iterations", "20", "-r", "exploration", "None"]
    subprocess.run(command, cwd=tmp_path, check=True, env=os.environ | {"JUPYTER_DATA_DIR": str(tmp_path)})
    assert "A match is at most 100 games" in (tmp_path / "out.ipynb").read_text(encoding="utf-8")


def fake_chapter(folder, name, code):
    cells = [
        nbformat.v4.new_markdown_cell("# Title"),
        nbformat.v4.new_code_cell("", metadata={"tags": ["parameters"]}),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(
        cells=[*cells, nbformat.v4.new_code_cell(code)], metadata={"kernelspec": kernel}
    )
    nbformat.write(notebook, folder / f"{name}.ipynb")
    return Chapter(f"blotto/{name}", folder / f"{name}.ipynb")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1 / 0", "blotto/second stopped with ZeroDivisionError"),
        ("import os; os._exit(1)", "lost its kernel: it exited with status 1"),
    ],
)
def test_a_failing_chapter_leaves_the_earlier_report_whole(tmp_path, monkeypatch, code, cause):
    chapters = [fake_chapter(tmp_path, "first", "1"), fake_chapter(tmp_path, "second", code)]
    monkeypatch.setattr(running, "select", lambda target: chapters)
    monkeypatch.setattr(running, "check_parameters", lambda chapters, given: {})
    (tmp_path / "out").mkdir()
    (tmp_path / "out/blotto-first.html").write_text("earlier")
    with pytest.raises(ValueError, match=cause):
        running.run("blotto", out=tmp_path / "out")
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "blotto-first.html": "earlier"
    }


@pytest.mark.slow
def test_the_users_own_python3_kernel_is_not_used(tmp_path, monkeypatch):
    spec = tmp_path / "kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["no-such-python"], "display_name": "Other", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    notebook, _ = execution.execute(fake_chapter(tmp_path, "which", "import sys; print(sys.prefix)"), {})
    assert notebook.cells[-1].outputs[0].text.strip() == sys.prefix


@pytest.mark.slow
def test_two_runs_are_the_same_to_the_byte(tmp_path):
    for name in ("a", "b"):
        running.run(
            "blotto/confidence", {"starts": 200, "resamples": 100, "fold_starts": 10}, tmp_path / name
        )
    first, second = ({p.name: p.read_bytes() for p in (tmp_path / name).rglob("*.*")} for name in ("a", "b"))
    assert len(first) > 2
    assert first == second


@pytest.mark.slow
@pytest.mark.usefixtures("no_kernel")
def test_the_sample_field_of_the_how_to_gives_a_clean_report_with_a_scorer(tmp_path):
    sample = ROOT / "book/sample-field.csv"
    (page,) = running.run("blotto/field", {"field": sample}, tmp_path)
    assert_reads_cleanly([page])
    assert "budget of 30 soldiers for 5 castles" in text_of(page)
    assert f"goes to {blotto.standings(blotto.read_field(sample, strict=True)).name.iloc[0]}," in text_of(
        page
    )
