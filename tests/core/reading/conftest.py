import pytest

from ruleatlas.core.reading import read


@pytest.fixture
def load(tmp_path):
    """Read text or bytes from a file that has no suffix, as an upload has none."""

    def load(content, **settings):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, **settings)

    return load
