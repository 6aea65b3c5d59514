import pytest

from gamesbook import blotto


@pytest.fixture
def read(tmp_path):
    """Return a function that saves some text, in which " / " is a line break, and reads it as a field."""

    def read(text, **options):
        path = tmp_path / "field.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.replace(" / ", "\n").encode())
        return blotto.read_field(path, **options)

    return read
