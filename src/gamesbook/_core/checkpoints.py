"""Saved progress, which only the same settings may resume. docs/formats.md has the files."""

import hashlib
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from gamesbook._core.files import as_json, remove_parts, write_whole

Content = dict[str, Any]
State = TypeVar("State")
_SAVE_EVERY = 10  # seconds


class Damaged(ValueError):
    """A checkpoint holds something impossible, which the message names."""


def hash_of(value: Any) -> str:
    """Return a short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


class Checkpoint:
    """A file with its ``format``, the ``settings`` of some work, and the state of that work.

    With no `path`, nothing is kept. The `settings` must hold all that decides the results. A message calls a
    setting that is a hash, or too long to show, by its words in `hashed`. A subclass may store something other
    than JSON, have a checksum cover what is `vital`, and `upgrade` what earlier releases wrote.
    """

    kind = "a checkpoint"
    format = 1

    def __init__(
        self, path: str | os.PathLike[str] | None, settings: Content, hashed: dict[str, str] | None = None
    ) -> None:
        if not isinstance(path, str | os.PathLike | None):
            raise ValueError(
                f"checkpoint must be the path of a file, such as 'saved.json', not {path!r:.60}."
            )
        self.path = None if path is None else Path(path).expanduser()
        self.settings, self._hashed, self._saved_at = settings, hashed or {}, time.monotonic()
        if self.path and self.path.is_dir():
            raise ValueError(
                f"checkpoint must name a file, such as 'saved.json', but {self.path} is a folder."
            )

    def load(self, restore: Callable[[Content], State]) -> State | None:
        """Return what `restore` makes of the file, or None if there is none. A refused file is left as it is."""
        if self.path:
            remove_parts(self.path)
        if not self.path or not self.path.exists():
            return None
        try:
            content = self.decode(self.path.read_bytes())
            if not (problem := self._mismatch(content)):
                if (vital := self.vital(content)) is not None and hash_of(vital) != content["checksum"]:
                    raise Damaged("its checksum does not match")
                return restore(content)
        except OSError as error:
            problem = f"cannot be read: {error.strerror}. Name another file"
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = f": {error}" if isinstance(error, Damaged) else ""
            problem = f"is not {self.kind}, or is damaged{cause}. Move it away to start afresh"
        raise ValueError(f"{self.path} {problem}.")

    def save(self, **state: Any) -> None:
        """Replace the file in one step."""
        if self.path:
            if (vital := self.vital(state)) is not None:
                state["checksum"] = hash_of(vital)
            write_whole(self.path, self.encode({"format": self.format, "settings": self.settings, **state}))
            self._saved_at = time.monotonic()

    @property
    def is_due(self) -> bool:
        """Whether it is time to save again, for work whose steps are too short to save each."""
        return self.path is not None and time.monotonic() - self._saved_at >= _SAVE_EVERY

    def vital(self, content: Content) -> Any:
        """Return the part of the `content` that a checksum must cover, or None if the format has no checksum."""
        return None

    def encode(self, content: Content) -> bytes:
        """Return the bytes of a file."""
        return as_json(content)

    def decode(self, data: bytes) -> Content:
        """Return the content of a file, or raise ValueError."""
        return dict(json.loads(data))

    def upgrade(self, content: Content) -> None:
        """Bring the `content` of any format up to this one."""

    def _mismatch(self, content: Content) -> str | None:
        if content["format"] not in range(1, self.format + 1):
            return (
                f"has format {content['format']!r}, but this release reads {self.format}. Upgrade gamesbook"
            )
        self.upgrade(content)
        for name, wanted in self.settings.items():
            if (found := content["settings"].get(name)) != wanted:
                was = f"other {self._hashed[name]}" if name in self._hashed else None
                was = was or f"{name} {found!r:.200}, not {wanted!r:.200}"
                return f"was made with {was}. Give the same to resume it, or move it away to start afresh"
        return None
