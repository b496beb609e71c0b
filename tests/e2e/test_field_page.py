"""`frcsim field`, as a user runs it, with its page in a real Chromium."""

import json
import os
import subprocess

import pytest
from playwright.sync_api import expect
from pytest import approx

from browsers import assert_fits, browser_window
from made_up_field import write_model, write_tags
from support import FRCSIM, frcsim

GOAL = "\n[[goal]]\nposition = [3, 1, 0.8]\nsize = [0.2, 0.2, 0.2]\n"


@pytest.mark.slow
def test_a_new_field_is_drawn_measured_and_checked_at_each_save(tmp_path, chromium):
    path, sources = tmp_path / "new game.toml", (tmp_path / "tags.json", tmp_path / "cad.glb")
    made = frcsim("field", "new", write_tags(sources[0]), write_model(sources[1]), "--output", path)
    assert made.returncode == 0, made.stderr
    text, command = path.read_text(), [*FRCSIM, "field", "view", path]
    options = {"stderr": subprocess.PIPE, "text": True, "env": os.environ | {"BROWSER": "true"}}
    with subprocess.Popen(command, **options) as view, browser_window(chromium) as window:
        try:
            (page := window.new_page()).goto(view.stderr.readline().split()[4])
            expect(page.locator("#problems")).to_have_text("Nothing is inside a solid.")
            expect(page.locator("#cad")).to_be_visible()  # so the model has arrived
            path.write_text(text + GOAL.replace("size", "siez"))
            expect(page.locator("#error")).to_contain_text('Did you mean "size"?')
            path.write_text(text + GOAL)
            expect(page.locator("#error")).to_be_hidden()
            page.locator("#problems button").first.click()  # which looks at the goal, in the post
            page.wait_for_timeout(700)
            page.locator("#canvas").click()
            expect(page.locator("#picked")).to_contain_text('The solid here is "Post #1".')
            place = json.loads(page.locator("#picked").inner_text().split("\n")[0].split("=")[1])
            assert place[:2] == approx([3.15, 1.15], abs=0.005)
            picked = page.inner_text("#picked")
            page.locator("#canvas").press("Shift+ArrowLeft")
            page.wait_for_timeout(700)
            page.locator("#canvas").press("Enter")
            expect(page.locator("#picked")).not_to_have_text(picked)
            assert_fits(page)
        finally:
            view.terminate()
    checked = frcsim("field", "check", path)
    assert (checked.returncode, checked.stdout.count("[field.inside]")) == (1, 2)
