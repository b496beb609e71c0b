"""Where the practice page's features meet, in a real Chromium.

Each class shares one simulator, and each of its tests goes on from where the last one ended.
"""

import contextlib
import json
import math
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from browsers import browser_window
from drivers import Page, practice
from support import ROBOTS, TANK_TOML, wait_for, write_project

pytestmark = pytest.mark.wall_clock
# The keys 1 to 4 are buttons A, B, X and Y.
ROBOT = """
def robotInit(self):
    self.motors, self.pad = [wpilib.PWMSparkMax(0), wpilib.PWMSparkMax(1)], wpilib.XboxController(0)
    self.chooser = wpilib.SendableChooser()
    self.chooser.setDefaultOption("Stay", "stay")
    self.chooser.addOption("Go", "go")
    wpilib.SmartDashboard.putData("Auto", self.chooser)
def autonomousInit(self):
    print("running", self.chooser.getSelected())
def teleopPeriodic(self):
    for motor in self.motors:
        motor.set(self.pad.getBButton() or -0.2 * self.pad.getLeftY())
    if self.pad.getXButton():
        raise ValueError("a bug")
    if self.pad.getYButton():
        import select, socket
        with socket.socket(type=socket.SOCK_DGRAM) as silent:
            select.select([silent], [], [], 3)
def robotPeriodic(self):
    if self.pad.getAButton():  # as a routine that loads late would, and a dashboard
        self.chooser.addOption("Late", "late")
        wpilib.SmartDashboard.putString("Auto/selected", "Late")
"""
MODEL = TANK_TOML + "[battery]\nresistance = 0.06\n"  # full power browns it out
FIELD = """
format = 1
extends = "empty"
grace = 2
period = [
  { name = "auto", mode = "auto", seconds = 0.5 },
  { name = "pause", mode = "pause", seconds = 0.5 },
  { name = "end game", mode = "teleop", seconds = 3 },
]
"""
LOG_CLOCK = """window.readings = new Set();
new MutationObserver(() => readings.add(clock.textContent)).observe(clock, { childList: true })"""


@contextlib.contextmanager
def practising(folder, chromium, drivers, teleop=3):
    project = write_project(folder / "robot", ROBOT, MODEL)
    (folder / "field.toml").write_text(FIELD.replace("seconds = 3", f"seconds = {teleop}"))
    arguments = [*[project] * drivers, "--field", folder / "field.toml"]
    with (
        practice(folder, *arguments, drivers=drivers) as (links, process),
        Page((address := links[0].split("#")[0]), ports=None) as watcher,
        browser_window(chromium) as window,
    ):
        tabs = [window.new_page() for _ in links]
        for tab, link in zip(tabs, [address, *links[1:]], strict=True):
            tab.goto(link)
            says(tab, "Teleop disabled")
        history = folder / "matches.jsonl"
        shared = {"project": project, "history": history, "process": process, "address": address}
        yield SimpleNamespace(tab=tabs[0], tabs=tabs, watcher=watcher, window=window, **shared)


def says(tab, text):
    expect(tab.locator("#state")).to_contain_text(text)


def press(tab, button):
    tab.locator(button).dispatch_event("click")


def enable(tab, mode="teleop"):
    """A page that is still drawing its first picture isn't heard yet."""
    press(tab, f"[data-mode={mode}]")
    wait_for(lambda: press(tab, "#enable") or f"{mode.title()} enabled" in tab.inner_text("#state"))


@contextlib.contextmanager
def rebooting(game):
    scenery = game.watcher.latest["scenery"]
    yield
    wait_for(lambda: game.watcher.latest["scenery"] is not scenery)
    wait_for(lambda: game.watcher.latest["practice"]["phase"] == "running")
    game.watcher.next_picture()


@contextlib.contextmanager
def holding(tab, key):
    tab.evaluate("document.activeElement.blur()")
    tab.keyboard.down(key)
    yield
    tab.keyboard.up(key)


def kept(game):
    return [json.loads(line) for line in game.history.read_text().splitlines()]


class TestOneDriver:
    @pytest.fixture(scope="class")
    @staticmethod
    def game(tmp_path_factory, chromium):
        with practising(tmp_path_factory.mktemp("one"), chromium, 1) as running:
            yield running

    def test_a_warning_that_arises_later_is_shown_once(self, game):
        enable(tab := game.tab)
        with holding(tab, "2"):
            expect(tab.locator("#console")).to_contain_text("[battery.brownout]")
        expect(tab.locator("#warnings")).to_contain_text("[battery.brownout]")
        assert tab.is_visible("#warnings") and tab.text_content("#console").count("brownout]") == 1

    def test_space_stops_from_the_name_box_but_can_part_a_name(self, game):
        (tab := game.tab).keyboard.press("Enter")
        says(tab, "Teleop disabled")
        tab.locator("#driver").press_sequentially("Ada L")
        enable(tab)
        tab.locator("#driver").press("Space")
        says(tab, "Emergency stopped")
        assert tab.input_value("#driver") == "Ada L"

    @pytest.mark.parametrize("focus", ["a list that is open", "a button", "Control"])
    def test_space_stops_wherever_the_focus_is(self, game, focus):
        tab = game.tab
        tab.evaluate("""() => {
          const send = (window.realSend ??= WebSocket.prototype.send);
          window.sent = [];
          WebSocket.prototype.send = function (text) { sent.push(JSON.parse(text).type); send.call(this, text); };
        }""")
        tab.click("#place") if focus == "a list that is open" else tab.focus("#reset")
        tab.keyboard.press("Control+Space" if focus == "Control" else "Space")
        tab.keyboard.press("Escape")
        assert set(tab.evaluate("sent")) - {"sticks"} == {"stop"}

    def test_a_stop_while_the_code_boots_holds_and_calls_the_match_off(self, game):
        with rebooting(game):
            press(game.tab, "#match")
            game.tab.keyboard.press("Space")
        says(game.tab, "Emergency stopped")
        assert not game.watcher.latest["practice"]["in_match"]

    def test_the_list_shows_the_routine_that_the_code_runs(self, game):
        routines = (tab := game.tab).locator("#choosers select")
        routines.select_option("Go")
        with holding(tab, "1"):
            expect(routines).to_have_value("Late")
        routines.select_option("Go")
        wait_for(lambda: game.watcher.seat()["choosers"][0]["active"] == "Go")
        write_project(game.project, ROBOT.replace('"Go", "go"', '"Run", "run"'), MODEL)
        with rebooting(game):
            press(tab, "#restart")
        expect(routines).to_have_value("Stay")
        enable(tab)
        tab.evaluate("""const list = document.querySelector("#choosers select");
          document.querySelector("[data-mode=autonomous]").click();
          list.value = "Run"; list.dispatchEvent(new Event("change")); enable.click();""")
        enable(tab, "autonomous")
        expect(tab.locator("#console")).to_contain_text("running run")
        assert "running stay" not in game.watcher.printed()

    def test_a_match_after_a_restart_begins_at_the_start_and_keeps_time(self, game):
        tab, watcher = game.tab, game.watcher
        with holding(tab, "w"):
            wait_for(lambda: enable(tab) or watcher.numbers[0] > 2.3)
        with rebooting(game):
            press(tab, "#restart")
        assert watcher.numbers[0] > 2.3
        says(tab, "disabled")
        tab.fill("#driver", "Ada")
        press(tab, "#match")
        says(tab, "Get ready")
        assert math.dist(watcher.numbers[:2], (2, 4)) < 0.01
        tab.evaluate(LOG_CLOCK)
        tab.fill("#driver", "Next up")
        expect(tab.locator("#report")).to_be_visible()
        assert {"0:00", "0:03"} <= set(tab.evaluate("[...readings]")) <= {f"0:0{n}" for n in "0123"}
        assert tab.inner_text("#clock") == "0:00"
        assert [match["driver"] for match in kept(game)] == ["Ada"]

    def test_a_report_leaves_the_stop_working_outlasts_a_reload_and_opens_again(self, game):
        tab, report = game.tab, game.tab.locator("#report")
        report.get_by_text("Close").press("Space")
        says(tab, "Emergency stopped")
        tab.click("#stop")  # it would wait in vain if the report were in the way
        tab.reload()
        expect(report).to_contain_text("Ada on blue")
        tab.keyboard.press("Escape")
        expect(report).to_be_hidden()
        press(tab, "[data-tab=progress]")
        expect(tab.locator("#tab-progress td")).to_have_count(0)
        tab.fill("#driver", "ada")
        press(tab, "#tab-progress td button")
        expect(report).to_be_visible()

    def test_a_reset_at_the_buzzer_waits_and_a_failed_save_is_not_shown_as_kept(self, game):
        tab, watcher = game.tab, game.watcher
        game.history.unlink(missing_ok=True)
        game.history.mkdir()
        press(tab, "#match")
        wait_for(lambda: watcher.latest["practice"]["in_match"] and watcher.mode() == "teleop")
        wait_for(lambda: watcher.status["clock"] is None)
        with rebooting(game):
            press(tab, "#reset")
        expect(tab.locator("#report")).to_contain_text(re.compile(r"Not kept.*matches\.jsonl"))
        expect(tab.locator("#tab-progress")).to_contain_text("Not kept")
        expect(tab.locator("#tab-progress td button")).to_have_count(1)

    def test_a_crash_in_a_match_still_gives_a_report(self, game):
        press(tab := game.tab, "#match")
        says(tab, "Get ready")
        expect(tab.locator("#report")).to_be_hidden()
        with holding(tab, "3"):
            says(tab, "No robot code")
        expect(tab.locator("#report")).to_contain_text("ended early")

    def test_enabled_goes_when_the_code_hangs_the_seat_is_taken_or_frcsim_ends(self, game):
        with rebooting(game):
            press(tab := game.tab, "#restart")
        with holding(tab, "4"):
            wait_for(lambda: press(tab, "#enable") or "not answering" in tab.inner_text("#state"))
        enable(tab)
        with Page(f"{game.address}#robot=1"):
            says(tab, "Not connected")
        tab.reload()
        enable(tab)
        game.process.terminate()
        says(tab, "Not connected")
        expect(tab.locator("#enable")).to_be_disabled()


class TestTwoDrivers:
    @pytest.fixture(scope="class")
    @staticmethod
    def game(tmp_path_factory, chromium):
        with practising(tmp_path_factory.mktemp("two"), chromium, 2, teleop=15) as running:
            yield running

    def test_each_tab_keeps_its_seat_and_name_at_the_bare_address(self, game):
        blue, red = game.tabs
        red.locator("#driver").press_sequentially("Rae")
        with contextlib.closing(game.window.new_page()) as onlooker:
            onlooker.goto(game.address)
            expect(onlooker.locator("#volts")).to_contain_text("V")
            blue.reload()
            red.goto(game.address)
            for tab, place, name in ((blue, "blue 1", ""), (red, "red 1", "Rae")):
                says(tab, "Teleop disabled")
                assert (tab.input_value("#place"), tab.input_value("#driver")) == (place, name)
            assert onlooker.is_hidden("#station")
        red.fill("#driver", "")

    def test_the_defender_opposes_whoever_asks(self, game):
        blue, red = game.tabs
        with rebooting(game):
            press(red, "#defender")
        robots = game.watcher.latest["scenery"]["robots"]
        assert [robot["alliance"] for robot in robots] == ["blue", "red", "blue"]
        expect(red.locator("#defender")).to_be_checked()
        expect(blue.locator("#defender")).not_to_be_checked()

    def test_a_driver_who_is_late_joins_the_match_and_each_gets_their_own_report(self, game):
        (blue, red), watcher = game.tabs, game.watcher
        red.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
        red.fill("#driver", "Gone home")
        press(blue, "#match")
        wait_for(lambda: watcher.mode() == "autonomous")
        assert watcher.mode(1) == "disabled"
        red.fill("#driver", "")
        red.evaluate("delete document.hidden")
        says(red, "In a match")
        wait_for(lambda: watcher.mode(1) == "teleop")
        expect(blue.locator("#report")).to_contain_text("No name on blue")
        expect(red.locator("#report")).to_contain_text("Driver 2 on red")
        for tab in game.tabs:
            expect(tab.locator("#tab-progress td button")).to_have_count(1)


def test_forward_is_away_from_a_red_driver(tmp_path, chromium):
    flags = (ROBOTS / "rev_swerve", "--alliance", "red", "--field", "empty")
    with (
        practice(tmp_path, *flags) as ([link], _),
        Page(link.split("#")[0], ports=None) as watcher,
        browser_window(chromium) as window,
    ):
        (tab := window.new_page()).goto(link)
        start = watcher.numbers[0]
        says(tab, "Teleop disabled")
        with holding(tab, "w"):
            wait_for(lambda: enable(tab) or abs(watcher.numbers[0] - start) > 0.3)
        assert watcher.numbers[0] < start
