from functools import cache

import pytest

from tests.support.browser import Easel, chromium


@pytest.fixture(scope="module")
def easels():
    """Opening a page costs more than most tests do, so they share one for each device."""
    with chromium() as browser:
        yield cache(lambda device: Easel(browser, device))


@pytest.fixture
def laptop(easels):
    return easels("laptop").cleared()


@pytest.fixture
def phone(easels):
    return easels("phone").cleared()
