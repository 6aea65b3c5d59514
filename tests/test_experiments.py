import inspect
from importlib import import_module

import pytest

from gamesbook import experiments
from gamesbook._core.resources import DATA


def test_every_stored_result_has_an_experiment():
    assert set(experiments.EXPERIMENTS) == {path.stem for path in DATA.glob("*.json")}


@pytest.mark.parametrize("experiment", experiments.EXPERIMENTS.values(), ids=experiments.EXPERIMENTS)
def test_an_experiment_gets_the_arguments_of_its_function(experiment, monkeypatch, tmp_path):
    module = import_module(f"gamesbook.{experiment.subject}.experiments")
    signature = inspect.signature(getattr(module, experiment.function))
    monkeypatch.setattr(module, experiment.function, signature.bind)
    given = experiment.run(tmp_path).arguments
    assert given.keys() == signature.parameters.keys()
    assert given.get("checkpoints", tmp_path) == tmp_path


def test_an_unknown_name_lists_the_others():
    with pytest.raises(ValueError, match=r"no experiment 'ladder'.*blotto-proofs.*halite-contest"):
        experiments.find("ladder")
