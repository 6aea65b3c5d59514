"""Where the book and its data are: inside an installed package, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

IN_CHECKOUT = not (_PACKAGE / "_bundled" / "book").is_dir()
ROOT = _PACKAGE.parents[1] if IN_CHECKOUT else _PACKAGE / "_bundled"
DATA = ROOT / "data"
