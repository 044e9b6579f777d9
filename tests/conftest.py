from pathlib import Path

import pytest
from examples import shop, write_baskets

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of public datasets and independent answers, which is never committed."""
    if not SHARED.is_dir():
        pytest.skip("the reference data is not beside the checkout, in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def shop_file(tmp_path_factory):
    return write_baskets(tmp_path_factory.mktemp("files") / "shop.csv", shop(0))
