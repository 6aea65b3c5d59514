"""Writing a file so that an interruption leaves the old one or the new one, never a part."""

from pathlib import Path


def write_whole(path: Path, content: bytes) -> Path:
    """Write `content` to `path`, making its folder if need be, and return the path."""
    path = path.expanduser()
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give the path of a file.")
    unfinished = path.with_name(path.name + ".part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(content)
        return unfinished.replace(path)
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
