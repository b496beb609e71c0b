"""A replay in a real Chromium."""

import contextlib
import io
import os
import re
import subprocess

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from browsers import assert_fits, browser_window
from shooters import GOOD, SHOOTER, play
from support import FRCSIM, TANK_TOML, frcsim, write_project

pytestmark = pytest.mark.wall_clock
# On a tired battery it browns out as it sets off, at 1 s, and then rests.
ROBOT = """
def robotInit(self):
    self.motors, self.timer = [wpilib.PWMSparkMax(0), wpilib.PWMSparkMax(1)], wpilib.Timer()
    self.chooser = wpilib.SendableChooser()
    self.chooser.setDefaultOption("Dash <b>", None)
    wpilib.SmartDashboard.putData("Auto", self.chooser)
def autonomousInit(self):
    self.timer.start()
def autonomousPeriodic(self):
    for motor in self.motors:
        motor.set(1 < self.timer.get() < 1.1)
"""


@contextlib.contextmanager
def watching(recording, chromium, *flags):
    command, environment = (
        [*FRCSIM, "replay", recording, "--view", *flags],
        os.environ | {"BROWSER": "true"},
    )
    with (
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as replay,
        browser_window(chromium) as window,
    ):
        try:
            link = next(line for line in replay.stderr if "http" in line).split()[4].rstrip(".")
            (page := window.new_page()).goto(link)
            yield page
        finally:
            replay.terminate()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("replay")


@pytest.fixture(scope="module")
def tab(folder, chromium):
    write_project(folder, ROBOT, TANK_TOML + "[battery]\nresistance = 0.06\n")
    flags = ("-n", 1, "--alliance", "red", "--auto", 12, "--field", "empty")
    result = frcsim("trials", folder, *flags, "--output", folder / "results")
    recording = next(folder.glob("results/**/*.frcsim"), None)
    assert recording, result.stderr
    with watching(recording, chromium, "--origin", "center") as page:
        expect(page.locator("#length")).to_contain_text("/ 0:12")
        yield page


def seek(tab, seconds):
    tab.evaluate('play.textContent === "Pause" && play.click()')  # at once, since it may just end
    expect(tab.locator("#play")).to_have_text("Play")
    tab.fill("#scrub", str(round(int(tab.get_attribute("#scrub", "max")) * seconds / 12)))
    expect(tab.locator("#length")).to_have_text(f"0:{int(seconds):02} / 0:12")


def test_it_names_its_trial(tab):
    expect(tab.locator("#title")).to_contain_text("Dash <b>")
    assert "red nominal" in tab.inner_text("#title") and "red nominal" in tab.title()


def test_the_pose_is_shown_from_the_origin(tab):
    seek(tab, 0.5)
    tab.dispatch_event("#show-axes", "click")
    expect(tab.locator("#pose")).to_have_text("x -6.27 y -0.03 0°")  # red's usual start
    expect(tab.locator("#pose")).to_be_visible()


def test_a_brownout_shows_only_when_it_happened(tab):
    for seconds, is_shown in ((0.5, False), (8.5, False), (1.5, True), (0.5, False)):
        seek(tab, seconds)
        assert (tab.inner_text("#volts") == "BROWNOUT") == is_shown, seconds


@pytest.mark.parametrize("focus", ["#scrub", "#play", "[data-view=top]"])
def test_space_plays_and_pauses(tab, focus):
    seek(tab, 0.5)
    for label in ("Pause", "Play"):
        tab.press(focus, "Space")
        expect(tab.locator("#play")).to_have_text(label)
    assert not tab.inner_text("#length").startswith("0:12")


def test_the_thumb_stays_at_the_time_shown(tab):
    seek(tab, 0.5)
    tab.dispatch_event("#play", "click")
    expect(tab.locator("#play")).to_have_text("Pause")
    box = tab.locator("#scrub").bounding_box()
    tab.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2)
    tab.mouse.down()
    expect(tab.locator("#length")).to_have_text("0:09 / 0:12")
    tab.wait_for_timeout(1200)
    assert tab.inner_text("#length") == "0:09 / 0:12"
    tab.mouse.up()
    expect(tab.locator("#length")).to_have_text("0:12 / 0:12")
    assert tab.input_value("#scrub") == tab.get_attribute("#scrub", "max")


def test_arcs_are_drawn_from_their_shots_on(tmp_path, chromium):
    """The first shots score, and the flywheel is slower for the rest."""
    stages = [(1.6, 0, 0, 0, GOOD), (0.4, 0, 0, 0.5, GOOD), (2.4, 0, 0, 0.5, 0.4)]
    play(tmp_path, SHOOTER, *stages, record=tmp_path / "run.frcsim")
    with watching(tmp_path / "run.frcsim", chromium) as page:
        expect(page.locator("#length")).to_have_text("0:04 / 0:04")
        expect(page.locator("#last-shot")).to_have_text(re.compile(r"Last shot: \d\.\d m short"))

        def pixels_of_each():
            picture = imread(io.BytesIO(page.screenshot(path=tmp_path / "arcs.png")))[..., :3] * 255
            colors = ((0x35, 0xE0, 0x6F), (0xFF, 0x4D, 0x3D))  # scored, and missed
            return [(abs(picture - color).max(axis=2) < 12).sum() for color in colors]

        assert min(pixels_of_each()) > 30
        (tmp_path / "arcs.png").rename(tmp_path / "drawn.png")
        page.fill("#scrub", "0")
        expect(page.locator("#last-shot")).to_be_hidden()
        assert max(pixels_of_each()) < 5


def test_a_replay_and_its_report_fit_small_windows_and_the_keys_work_it(tab, folder, chromium):
    seek(tab, 6)
    assert_fits(tab)
    tab.focus("#play")
    for key in ("Tab", "Home"):
        tab.keyboard.press(key)
    expect(tab.locator("#length")).to_have_text("0:00 / 0:12")
    for key in ("Tab", "Space"):  # With no robot to stop, it presses a button.
        tab.keyboard.press(key)
    expect(tab.get_by_text("Station 1")).to_have_attribute("aria-pressed", "true")
    with chromium.new_context() as window:
        (page := window.new_page()).goto(next(folder.glob("results/**/report.html")).as_uri())
        assert_fits(page)
