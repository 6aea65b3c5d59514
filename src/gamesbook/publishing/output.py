"""Put finished files into a user's folder: all of them or none, and touching nothing else."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path


def check_folder(out: str | os.PathLike[str]) -> Path:
    """Return `out` as a path, or raise ValueError now if files could not be written there later."""
    if not isinstance(out, str | os.PathLike):
        raise ValueError(f"out must be the path of a folder, such as 'report', not {out!r:.60}.")
    folder = Path(out).expanduser()
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise ValueError(f"{existing} is a file, not a folder. Choose another --out.")
    if not os.access(existing, os.W_OK):
        raise ValueError(f"{existing} cannot be written to. Choose another --out.")
    return folder


def publish(staged: Path, folder: Path, superseded: Iterable[Path] = ()) -> None:
    """Copy the files under `staged` into `folder` and remove the `superseded`. Put all back if any step fails."""
    names = sorted(path.relative_to(staged) for path in staged.rglob("*") if path.is_file())
    for name in names:
        if (folder / name).is_dir():
            raise ValueError(
                f"{folder / name} is a folder, but a file must go there. Move it, or choose another --out."
            )
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".gamesbook-", dir=folder) as swap:
        # Copy first, so that what follows is only renames within one disk.
        new = shutil.copytree(staged, Path(swap) / "new")
        moves: list[tuple[Path, Path]] = []
        try:
            for number, name in enumerate(names):
                target = folder / name
                target.parent.mkdir(parents=True, exist_ok=True)
                backup = [(target, Path(swap) / str(number))] if target.exists() else []
                for source, destination in [*backup, (new / name, target)]:
                    source.replace(destination)
                    moves.append((source, destination))
            for number, path in enumerate(filter(Path.is_file, superseded), start=len(names)):
                moves.append((path, path.replace(Path(swap) / str(number))))
        except BaseException:
            for source, destination in reversed(moves):
                destination.replace(source)
            raise
