from pathlib import Path

import pytest

from anaphora import formats


@pytest.fixture(scope="session")
def data():
    """The folder of small files, one or more for each format."""
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def chains():
    """Give the text of each chain's mentions."""
    return lambda doc: [[mention.text for mention in chain.mentions] for chain in doc.chains]


@pytest.fixture
def read_bytes(tmp_path):
    """Read documents from content under a file name, and return them with the errors reported."""

    def read(name, content, *args, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        errors = []
        return list(formats.read(path, *args, on_error=errors.append, **options)), errors

    return read
