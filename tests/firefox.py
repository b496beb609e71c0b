"""A real Firefox, with the few methods of Playwright's page that the tests of both browsers use.

Playwright drives only its own build of Firefox, so Selenium drives this one.
"""

import contextlib
import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys

from browsers import SPARING

KEYS = {
    "Tab": Keys.TAB,
    "Enter": Keys.RETURN,
    "Escape": Keys.ESCAPE,
    "Space": Keys.SPACE,
    "Shift": Keys.SHIFT,
    "ArrowLeft": Keys.LEFT,
    "ArrowRight": Keys.RIGHT,
    "ArrowUp": Keys.UP,
    "ArrowDown": Keys.DOWN,
}


class Keyboard:
    def __init__(self, driver):
        self.driver = driver

    def down(self, key):
        ActionChains(self.driver).key_down(KEYS.get(key, key)).perform()

    def up(self, key):
        ActionChains(self.driver).key_up(KEYS.get(key, key)).perform()

    def press(self, chord):
        keys, actions = [KEYS.get(key, key) for key in chord.split("+")], ActionChains(self.driver)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()


class Tab:
    def __init__(self, driver):
        self.driver, self.keyboard, self.goto = driver, Keyboard(driver), driver.get
        self.set_viewport_size({"width": 800, "height": 440})

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def set_viewport_size(self, size):
        self.viewport_size, tab = size, self.driver.current_window_handle
        self.driver.browsing_context.set_viewport(context=tab, viewport=size)


@contextlib.contextmanager
def _display(program):
    """On Linux, Firefox has no WebGL without an X server, even when it shows no window."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([program, "-displayfd", "1", "-nolisten", "tcp"], **options) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextlib.contextmanager
def firefox_tab():
    """Its pages may meet no error."""
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver, xvfb = shutil.which("geckodriver"), shutil.which("Xvfb")
    if not (firefox and geckodriver and xvfb):
        pytest.skip("Install Firefox, geckodriver and Xvfb.")
    options, faults = webdriver.FirefoxOptions(), []
    options.binary_location, options.enable_bidi = firefox, True
    options.add_argument("--headless")
    options.set_preference("webgl.force-enabled", True)  # also with no graphics card
    with _display(xvfb) as display:
        service = webdriver.FirefoxService(geckodriver, env=os.environ | {"DISPLAY": display})
        with webdriver.Firefox(options, service) as driver:
            driver.script.pin(f"() => {{ if (location.host) {{{SPARING}}} }}")
            driver.script.add_javascript_error_handler(faults.append)
            yield Tab(driver)
    assert not [fault.text for fault in faults if "establish a connection" not in fault.text]
