"""A 3v3 match in a real browser, with its fouls and sounds."""

import json

import pytest
from playwright.sync_api import expect

from browsers import browser_window
from drivers import Page, practice
from support import wait_for, write_project

pytestmark = pytest.mark.wall_clock

FIELD = """
format = 1
extends = "rebuilt"
grace = 0.5
period = [
  { name = "auto", mode = "auto", seconds = 1 },
  { name = "pause", mode = "pause", seconds = 0.3 },
  { name = "shift 1", mode = "teleop", seconds = 2 },
  { name = "end game", mode = "teleop", seconds = 1.5 },
]
pile = [{ piece = "fuel", position = [8, 1, 0.075], count = [12, 1], pitch = 0.2, spare = true }]

[area.nowhere]
corners = [[0, 0], [0.1, 0.1]]

[foul."<b>loitering"]
rule = "G1"
type = "position"
outside = "nowhere"
allowed = 2
during = "shift 1"
points = 7
"""
LISTEN = """window.cues = [];
import("./sounds.js").then(({ Sounds }) => {
  const play = Sounds.prototype.play;
  Sounds.prototype.play = function (name) { cues.push(name); play.call(this, name); };
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (time) { window.notes = (window.notes ?? 0) + 1; start.call(this, time); };
})"""


def test_one_control_fills_a_match_whose_fouls_are_shown_heard_and_reported(tmp_path, chromium):
    (tmp_path / "field.toml").write_text(FIELD)
    project = write_project(tmp_path / "robot", "pass")
    with (
        practice(tmp_path, project, "--field", tmp_path / "field.toml") as ([link], _),
        Page(link.split("#")[0] + "#watch", ports=None) as watcher,
        browser_window(chromium) as window,
    ):
        tab = window.new_page()
        tab.goto(link)
        expect(tab.locator("#state")).to_contain_text("Teleop disabled")
        tab.evaluate(LISTEN)
        tab.select_option("#fill", "hard")
        wait_for(lambda: len(watcher.latest["scenery"]["robots"]) == 6)
        tab.click("#match")
        expect(tab.locator("#calls")).to_contain_text("G1 <b>loitering: 7 points")
        expect(tab.locator("#fouls-red")).to_have_text("1 foul")
        tab.dispatch_event("#sound", "click")  # On a busy computer the report may already cover it.
        notes = tab.evaluate("window.notes")
        expect(tab.locator("#report")).to_contain_text("G1 <b>loitering")
        expect(tab.locator("#report")).to_contain_text("with 2 partners")
        cues = [cue for cue in tab.evaluate("cues") if cue != "foul"]
        assert cues == ["start", "buzzer", "bells", "endgame", "buzzer"]
        assert tab.evaluate("window.notes") == notes > 0
        tab.reload()
        expect(tab.locator("#sound")).to_have_text("Unmute")
        expect(tab.locator("#fill")).to_have_value("hard")
    score = json.loads((tmp_path / "matches.jsonl").read_text())["score"]
    assert [(len(side["fouls"]), side["foul_points"]) for side in score.values()] == [(1, 7)] * 2
    assert sum(sum(side["by_period"].values()) for side in score.values()) > 0
