"""What a test does without an optional package or a reference file: it skips and says why, or fails in CI."""

import os
from importlib import import_module
from importlib.util import find_spec

import pytest


def missing(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require(module):
    """Import an optional module."""
    package = module.partition(".")[0]
    if find_spec(package) is None:
        missing(f"{package} is not installed")
    return import_module(module)
