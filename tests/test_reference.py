"""The reference lists every public name, and says what each function returns. src/conftest.py tests its examples."""

import doctest
import inspect
import re
import runpy
import typing
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from released_interface import api_names, find

from gamesbook import blotto
from gamesbook.publishing.contents import all_chapters

ROOT = Path(__file__).parents[1]
PUBLIC = {name.replace(":", "."): find(name) for name in api_names(ROOT)}
CLASSES = {name: thing for name, thing in PUBLIC.items() if inspect.isclass(thing)}
METHODS = {
    f"{name}.{key}": getattr(owner, key)
    for name, owner in CLASSES.items()
    for key in vars(owner)
    if not key.startswith("_")
}
FUNCTIONS = {name: thing for name, thing in (PUBLIC | METHODS).items() if inspect.isfunction(thing)}


def result_of(function):
    return typing.get_type_hints(function)["return"]


def own_classes(hint):
    """Return the package's classes in an annotation, such as Field in list[tuple[Field, Field]]."""
    if parts := typing.get_args(hint):
        return {found for part in parts for found in own_classes(part)}
    return {hint} if getattr(hint, "__module__", "").startswith("gamesbook") else set()


def says_what_it_returns(function):
    text, result = inspect.getdoc(function).partition(">>>")[0], result_of(function)
    if result in (Axes, Figure):  # the index says that these are what was drawn on
        return text.startswith("Draw")
    told = re.search(r"\bReturns?\b.*|\band return\b.*", text, re.DOTALL)
    return bool(told) and (result is not pd.DataFrame or "``" in told[0])  # a table's labels are named


def test_every_function_says_what_it_returns():
    assert {"gamesbook.blotto.score", "gamesbook.halite.State.arrange"} < set(FUNCTIONS)
    assert [name for name, function in FUNCTIONS.items() if not says_what_it_returns(function)] == []


def test_a_silent_docstring_or_a_table_without_labels_is_noticed():
    def silent() -> int:
        """Count the plans."""

    def unlabelled() -> pd.DataFrame:
        """Return a table."""

    assert not says_what_it_returns(silent)
    assert not says_what_it_returns(unlabelled)


def test_every_result_type_is_in_the_reference():
    results = {found for function in FUNCTIONS.values() for found in own_classes(result_of(function))}
    assert blotto.Record in results
    assert results <= set(CLASSES.values())


def test_every_chapter_is_linked():
    pages = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("book/api/*.rst"))
    assert [each.name for each in all_chapters() if f":doc:`../{each.name}`" not in pages] == []


def test_an_example_that_leans_on_its_module_fails():
    example = doctest.DocTestParser().get_doctest(">>> _ = Rules()", vars(blotto), "example", None, 0)
    item = SimpleNamespace(name="gamesbook.blotto.example", dtest=example)
    runpy.run_path(ROOT / "src/conftest.py")["pytest_runtest_call"](item)
    with pytest.raises(doctest.UnexpectedException) as failure:
        doctest.DebugRunner().run(example)
    assert failure.value.exc_info[0] is NameError


@pytest.mark.slow
@pytest.mark.xdist_group("site")
def test_the_pages_show_every_name_and_link_each_result_type(site, site_pages):
    pages = [site_pages[file] for file in [site / "book/api.html", *site.glob("book/api/*.html")]]
    entries = {tag["id"]: tag.find_next_sibling("dd") for page in pages for tag in page.select("dt.sig[id]")}
    wanted = {name for name, thing in (PUBLIC | FUNCTIONS).items() if not inspect.ismodule(thing)}
    assert wanted - set(entries) == set()
    for name, function in FUNCTIONS.items():
        if overloads := typing.get_overloads(function):  # their signatures show it
            assert len(entries[name].parent.select(".sig-return")) == len(overloads), name
        elif result_of(function) is not type(None):
            labels = [tag for tag in entries[name].select("dt") if tag.text.startswith("Return type")]
            assert len(labels) == 1, name
            links = labels[0].find_next_sibling("dd").select("a")
            linked = {CLASSES[link["href"].partition("#")[2]] for link in links}
            assert linked == own_classes(result_of(function)), name
