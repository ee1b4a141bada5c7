"""Fixtures for the whole suite."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of corpora and conformance files, which is no part of the repository."""
    folder = Path(os.environ.get("ANAPHORA_SHARED", Path(__file__).parents[2] / "shared"))
    if not (folder / "conformance").is_dir():
        pytest.skip("needs the corpora and conformance files: set ANAPHORA_SHARED to their folder")
    return folder


@pytest.fixture(scope="session")
def resolver():
    """The shipped `fast` model. Its first use downloads the base encoder."""
    import anaphora

    return anaphora.load(threads=1)
