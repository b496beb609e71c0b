"""The page with the keyboard alone, in small windows and without colour, in Chromium and Firefox."""

import math

import pytest
from pytest import approx

from browsers import assert_fits, browser_window
from drivers import Page, practice
from firefox import firefox_tab
from support import wait_for, write_project

pytestmark = [pytest.mark.wall_clock, pytest.mark.slow]
ROBOT = """
def robotInit(self):
    self.motors, self.pad = [wpilib.PWMSparkMax(0), wpilib.PWMSparkMax(1)], wpilib.XboxController(0)
def teleopPeriodic(self):
    for motor in self.motors:
        motor.set(-0.2 * self.pad.getRightY())
"""
CONTROLS = """[...document.querySelectorAll("button, select, input, summary, canvas")]
  .filter((each) => each.checkVisibility() && !each.disabled)"""
HAS_OUTLINE = 'getComputedStyle(document.activeElement).outlineStyle !== "none"'


@pytest.fixture(scope="module")
def simulator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("everyone")
    project = write_project(folder / "robot", ROBOT)
    with practice(folder, project, "--field", "crates", "--start", "2,3,0") as ([link], _):
        yield link


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request):
    if request.param == "firefox":
        with firefox_tab() as page:
            yield page
    else:
        with browser_window(request.getfixturevalue("chromium")) as window:
            yield window.new_page()


def text_of(tab, name):
    return tab.evaluate(f"document.getElementById('{name}').innerText")


def says(tab, text):
    wait_for(lambda: text in text_of(tab, "state"), text)


def has_focus(tab, selector):
    return tab.evaluate(f"document.activeElement.matches('{selector}')")


def tab_to(tab, selector, key="Tab"):
    for _ in range(40):
        tab.keyboard.press(key)
        if has_focus(tab, selector):
            return
    pytest.fail(f"{key} never reaches {selector}")


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def is_enabled_by_enter(tab, watcher):
    """A page that has stalled is refused. Enter sends a disable, and then presses the button."""
    requests = watcher.seat()["requests"]
    press(tab, "Enter")
    wait_for(lambda: watcher.seat()["requests"] >= requests + 2)
    return watcher.seat()["enabled"] or watcher.seat()["requests"] > requests + 2


def assert_tab_reaches_every_control(tab):
    """From the top of the page, in the order of the page, and each shows that it has the focus."""
    count, order = tab.evaluate(f"{CONTROLS}.length"), []
    while count - 1 not in order:
        tab.keyboard.press("Tab")
        index, shows = tab.evaluate(f"[{CONTROLS}.indexOf(document.activeElement), {HAS_OUTLINE}]")
        order.append(index)
        assert shows and len(order) < count + 5
    assert [index for index in order if index >= 0] == list(range(count))  # The rest only scroll.


def test_a_driver_needs_no_mouse_no_colours_and_no_large_screen(tab, simulator):
    with Page(simulator.split("#")[0], ports=None) as watcher:
        tab.goto(simulator)
        wait_for(lambda: text_of(tab, "devices"))
        assert_fits(tab)
        # Each side is named, and this game's goals never take turns to be active.
        assert [text_of(tab, f"side-{side}").split() for side in ("blue", "red")] == [
            ["BLUE", "0"],
            ["RED", "0"],
        ]
        assert_tab_reaches_every_control(tab)

        x, y, _, w, _, _, z = watcher.numbers[:7]
        tab_to(tab, "#move", "Shift+Tab")
        press(tab, "Enter", "ArrowRight", "Escape")
        press(tab, "Enter", "ArrowUp", "ArrowUp", "Shift+ArrowRight", "q", "Enter")
        wait_for(lambda: watcher.numbers[1] > y + 0.1)
        assert watcher.numbers[:2] == approx([x + 0.02, y + 0.4], abs=0.005)
        turned = math.atan2(watcher.numbers[6], watcher.numbers[3]) - math.atan2(z, w)
        assert math.degrees(2 * turned) == approx(15, abs=0.5)

        tab_to(tab, "#enable", "Shift+Tab")
        wait_for(lambda: is_enabled_by_enter(tab, watcher))
        says(tab, "Teleop enabled")
        tab_to(tab, "#place")  # The arrows now drive, and no key changes the list.
        press(tab, "r", "ArrowDown")
        tab.keyboard.down("ArrowUp")
        wait_for(lambda: watcher.numbers[0] > x + 0.2)
        tab.keyboard.up("ArrowUp")
        assert (watcher.seat()["alliance"], watcher.seat()["station"]) == ("blue", 1)
        tab_to(tab, "#reset", "Shift+Tab")
        says(tab, "Teleop enabled")
        scenery = watcher.latest["scenery"]
        press(tab, "Enter")
        says(tab, "Teleop disabled")
        assert has_focus(tab, "#disable") and watcher.latest["scenery"] is scenery

        tab_to(tab, "#display summary", "Shift+Tab")
        press(tab, "Enter", "Tab", "Enter")
        assert not tab.evaluate("document.getElementById('show-ghost').checked")
        press(tab, "Space")
        says(tab, "Emergency stopped")
        tab_to(tab, "#reset")
        press(tab, "Enter")
        says(tab, "Teleop disabled")
        wait_for(lambda: watcher.latest["scenery"] is not scenery)


def test_the_models_page_needs_no_mouse_and_no_large_screen(tab, simulator):
    tab.goto(simulator.split("#")[0] + "model.html")
    wait_for(lambda: text_of(tab, "file"))
    assert "Squares are 10 cm" in text_of(tab, "legend")  # so it can draw
    assert_fits(tab)
    assert_tab_reaches_every_control(tab)
