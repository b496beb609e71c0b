"""What docs/tutorial.md tells its reader to type, in order."""

import re
from pathlib import Path

PAGE = Path(__file__).parent.parent / "docs" / "tutorial.md"
LANGUAGES = ("Python", "Java")


def blocks(language):
    """Each block's kind and text. The kind is "" for a command, "text" for its output, or "python"."""
    (other,) = set(LANGUAGES) - {language}
    text = re.sub(rf"(?s)### For a {other} robot\n.*?\n(?=##)", "", PAGE.read_text("utf-8"))
    return re.findall(r"(?s)```(\w*)\n(.*?)\n```", text)


def commands(language="Python"):
    """As they are typed. Those up to pip's run in frcsim's folder, and the rest in the robot's."""
    return [text for kind, text in blocks(language) if not kind]


def first_test():
    """The reader adds it to the end of tests/test_simulation.py, before running pytest."""
    (text,) = [text for kind, text in blocks("Python") if kind == "python"]
    return f"\n\n{text}\n"
