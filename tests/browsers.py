"""For tests of the page: a real Chromium, and checks of a page's layout."""

import contextlib
import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support import PATIENCE

# A test machine draws with its processor, so the picture is plain and is drawn seldom. It can still
# stall a page for long enough to disable the robot, and then the driver presses Enable again.
SPARING = """
localStorage.quality = '"low"';
window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 300);
setInterval(() => window.notice?.textContent.includes("quiet") && window.enable.click(), 100);
"""
# A narrow window, half of a laptop's screen, and the whole of it.
SIZES = ((360, 640), (683, 650), (1366, 768))
# What is wrong with the layout: a thing that is cut off at the side, or one that covers another.
MISFITS = """(() => {
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const name = (each) => each.id || each.textContent;
  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  for (const each of shown("button, select, input, summary, #scoreboard :is(b, span)")) {
    const { left, right } = each.getBoundingClientRect();
    const isClipped = each.matches("aside button") && each.scrollWidth > each.clientWidth;
    if (left < 0 || right > innerWidth || isClipped) faults.push(`${name(each)} is cut off`);
  }
  const panels = shown("#scoreboard, #title, #sound, #display, #sliders, #stage footer > *, aside");
  panels.forEach((one, index) => panels.slice(0, index).forEach((other) => {
    const [a, b] = [one, other].map((each) => each.getBoundingClientRect());
    const overlap = Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top);
    if (overlap > 1) faults.push(`${name(one)} covers ${name(other)}`);
  }));
  for (const { clientWidth, clientHeight } of shown("canvas")) {
    if (Math.min(clientWidth, clientHeight) < 300) faults.push("the picture is too small");
  }
  return faults;
})()"""


def assert_fits(page):
    usual = page.viewport_size
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        assert page.evaluate(MISFITS) == [], (width, height)
    page.set_viewport_size(usual)


@contextlib.contextmanager
def launch_chromium():
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.skip("Install Chromium, or set CHROMIUM to a Chrome or Edge program.")
    expect.set_options(timeout=PATIENCE * 1000)
    flags = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)


@contextlib.contextmanager
def browser_window(chromium):
    """Its tabs share their storage. None may meet an error, or ask for anything elsewhere."""
    window, faults = chromium.new_context(viewport={"width": 800, "height": 440}), []
    window.set_default_timeout(PATIENCE * 1000)
    window.add_init_script(f"if (location.host) {{{SPARING}}}")
    window.on("weberror", lambda fault: faults.append(fault.error))
    window.on("console", lambda message: message.type == "error" and faults.append(message.text))
    window.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    with contextlib.closing(window):
        yield window
    assert not [fault for fault in faults if "ERR_CONNECTION_REFUSED" not in str(fault)]
