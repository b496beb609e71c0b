"""Whether the page can be shown, and opening the user's browser."""

import os
import sys
import threading
import webbrowser
from pathlib import Path

from frcsim_bridge import shell
from frcsim_py.errors import InputError

PAGE = Path(__file__).parent / "page"


def require_bundle() -> None:
    if not (PAGE / "three" / "three.module.js").is_file():
        cause = "three.js could not be fetched when frcsim was installed, so there is no 3D view."
        cure = (
            "With the internet connected, run this in the folder that you installed frcsim from: "
            + shell.pip_install("--force-reinstall", "--no-deps", "--no-cache-dir", ".")
        )
        raise InputError("view.not-bundled", "", cause, cure)


def _has_browser() -> bool:
    """With no display, Linux would offer a text browser, which can't draw the page."""
    wanted = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    if sys.platform == "linux" and not any(os.environ.get(name) for name in wanted):
        return False
    try:
        webbrowser.get()
    except webbrowser.Error:
        return False
    return True


def why_not_shown() -> str:
    """Why the page can't be shown here, if it can't."""
    try:
        require_bundle()
    except InputError as error:
        return f"warning: {error}"
    return "" if _has_browser() else "No browser was found."


def open_page(url: str) -> bool:
    """Whether there is a browser to try. Some are waited for until they close, hence the thread."""
    if found := _has_browser():
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    return found
