"""What a test does without an optional package or a reference file: it skips and says why, or fails in CI."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest


def missing(reason, whole_module=False):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason, allow_module_level=whole_module)


def require(module, whole_module=False):
    """Import an optional module."""
    package = module.partition(".")[0]
    if find_spec(package) is None:
        missing(f"{package} is not installed", whole_module)
    return import_module(module)
