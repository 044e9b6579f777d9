from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public datasets and independent answers, which is never committed."""
    if not SHARED.is_dir():
        pytest.skip("the reference data is not beside the checkout, in ../shared")
    return SHARED
