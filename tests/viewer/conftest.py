import pytest
from playwright.sync_api import expect, sync_playwright

from tests.viewer.agreement import CHROMIUM, QUIET

WIDE = {"width": 1400, "height": 900}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")  # no wider: its event loop would be in other tests' way
def tab():
    if not CHROMIUM:
        pytest.skip("there is no `chromium` on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as browser,
    ):
        yield browser.new_page(viewport=WIDE)


@pytest.fixture
def page(tab):
    """A test that uses it also fails on a console error or a network request."""
    faults = []
    listeners = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(str(error)),
        "request": lambda it: it.is_navigation_request() or faults.append(it.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    tab.evaluate("location.protocol === 'file:' && localStorage.clear()")
    tab.goto("about:blank")
    tab.emulate_media(color_scheme="light")
    tab.set_viewport_size(WIDE)
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults
