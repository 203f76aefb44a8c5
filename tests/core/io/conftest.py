import pytest

from nbgui.core.io.read import read_file
from nbgui.core.io.source import ReadOptions


@pytest.fixture
def read(tmp_path):
    """Save text or bytes under a name, and open that."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, ReadOptions(**options))

    return read


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a few lines fill a block, so that small files cross many boundaries."""
    monkeypatch.setattr("nbgui.core.io.text.BLOCK_SIZE", 40)
