from contextlib import closing

import pytest

from tests.support.browser import Easel, chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def laptop(browser):
    with closing(Easel(browser)) as easel:
        yield easel


@pytest.fixture
def phone(browser):
    with closing(Easel(browser, "phone")) as easel:
        yield easel
