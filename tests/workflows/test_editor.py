"""The model's page, from the server's side. tests/e2e/test_model_page.py has the browser."""

import contextlib
import http.client
import json
import re

import pytest

from frcsim_py.errors import InputError
from frcsim_py.robot.model import load_model
from frcsim_py.view.messages import Edit
from frcsim_py.view.server import Server
from frcsim_py.workflows.editing.editor import Editor
from support import ROBOTS, ROOT, TANK_TOML

TEXT = (
    "# GUESS marks a value to measure.\n"
    + TANK_TOML.replace("mass = 50", 'Mass = "110 lb"      # GUESS: with bumpers')
    + """
[[mechanism]] # UNPROVEN
name = "rollers"
type = "roller"
motor = "NEO"  # the label on it
motors = ["pwm:5"]

# The intake, é.
[intake]
roller = "rollers"
# INFERRED from a constant
position = [0.5, 0, "4 in"]
size = [0.2, 0.6, 0.2]
"""
)
MASS = ("chassis", "mass")


@pytest.fixture
def editor(tmp_path):
    (path := tmp_path / "frcsim.toml").write_bytes(TEXT.replace("\n", "\r\n").encode())
    return Editor(path, 0, lambda: None)


def change(editor, changes, save=True, version=None):
    listed = [{"address": address, "text": text} for address, text in changes.items()]
    return editor(Edit(version=version or editor(Edit())["version"], changes=listed, save=save))


def marked(answer):
    rows = ((table, row) for table in answer["tables"] for row in table["rows"])
    return {f"{table['title']}: {row['key']}": row["marks"] for table, row in rows if row["marks"]}


def test_saving_changes_only_the_values_and_settles_their_marks(editor):
    before = editor.path.read_bytes()
    assert marked(editor(Edit())) == {
        "chassis: mass": ["GUESS"],
        **{f"mechanism rollers: {key}": ["UNPROVEN"] for key in ("name", "type", "motors")},
        "intake: position": ["INFERRED"],
    }
    changes = {
        MASS: " 98.5",
        ("intake", "position", 0): ".6",
        ("intake", "position", 2): "5",
        ("intake", "roller", "inverted"): "true",
        ("mechanism", 0, "radius"): "1 in",
        ("mechanism", 0, "motors", 0): None,
    }
    tried = change(editor, changes, save=False)
    assert tried["markers"][0]["position"] == pytest.approx((0.6, 0, 0.127))
    assert "15.1 m/s" in tried["figures"][1]["text"]  # 5676 rpm at 1 in
    assert editor.path.read_bytes() == before
    saved = change(editor, changes)
    assert set(marked(saved)) == {"mechanism rollers: name", "mechanism rollers: type"}
    expected = (
        TEXT.replace(
            '"110 lb"      # GUESS: with bumpers', '"98.5 lb"     # GUESS: with bumpers (edited)'
        )
        .replace('["pwm:5"]', '["pwm:5"] # (checked)\nradius = "1 in" # (edited)')
        .replace('roller = "rollers"', 'roller = { mechanism = "rollers", inverted = true }')
        .replace('[0.5, 0, "4 in"]', '[0.6, 0, "5 in"] # (edited)')
    )
    assert editor.path.read_bytes() == expected.replace("\n", "\r\n").encode()
    assert (editor.path.parent / ".frcsim/backups/frcsim.toml.1.bak").read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        "heavy",
        "",
        "-5",
        "1,5",
        "nan",
        "1\n[battery]\nvoltage = 5",
        "[" * 400,
        "\x00\x1b",
        "10:20:30",
        "9" * 400,
    ],
)
def test_a_bad_value_gets_a_short_error_and_changes_nothing(editor, text):
    before = editor.path.read_bytes()
    with pytest.raises(InputError) as refused:
        change(editor, {MASS: text})
    assert str(editor.path) in refused.value.place and len(refused.value.cause) < 300
    assert editor.path.read_bytes() == before


def test_a_file_that_was_edited_meanwhile_is_left_alone(editor):
    version = editor(Edit())["version"]
    editor.path.write_text(TEXT + "# later\n", "utf-8")
    with pytest.raises(InputError, match=r"file\.changed"):
        change(editor, {MASS: "100"}, version=version)
    assert editor.path.read_text("utf-8") == TEXT + "# later\n"


@pytest.mark.parametrize(
    "path", sorted(ROBOTS.glob("*/frcsim.toml")), ids=lambda path: path.parent.name
)
def test_every_box_typed_again_as_it_is_shown_gives_the_same_model(path, tmp_path):
    (copy := tmp_path / "frcsim.toml").write_bytes(path.read_bytes())
    editor = Editor(copy, 0, lambda: None)
    rows = [row for table in editor(Edit())["tables"] for row in table["rows"]]
    change(editor, {box["address"]: box["text"] for row in rows for box in row["boxes"]})
    assert load_model(copy).model_dump() == load_model(path).model_dump()


def test_every_mark_in_the_manual_is_highlighted(editor):
    words = re.findall(r"^\| `([A-Z]+)` \|", (ROOT / "docs/discovery.md").read_text("utf-8"), re.M)
    editor.path.write_text(TANK_TOML.replace("mass = 50", f"mass = 50 # {' '.join(words)}"))
    assert "GUESS" in words and marked(editor(Edit())) == {"chassis: mass": words}


def test_the_demos_example_is_not_saved(editor):
    with pytest.raises(InputError, match="--model"):
        change(Editor(editor.path, 0, None), {MASS: "100"})
    assert editor.path.read_text("utf-8") == TEXT


def test_tables_within_mechanisms_have_titles_of_their_own(editor):
    arm = '[[mechanism]]\nname = "{}"\ntype = "turret"\nmass = 1\n[mechanism.shape]\nsize = [1, 1, 1]\n'
    editor.path.write_text(TANK_TOML + arm.format("a") + arm.format("b"))
    titles = [table["title"] for table in editor(Edit())["tables"]]
    assert titles[-3:] == ["mechanism a shape", "mechanism b", "mechanism b shape"]


def test_only_the_robots_driver_may_read_or_save_its_model(editor):
    def post(query, **headers):
        changes = [{"address": MASS, "text": "100"}]
        body = json.dumps({"version": editor(Edit())["version"], "changes": changes, "save": True})
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as client:
            client.request("POST", f"/edit?{query}", body, headers)
            return client.getresponse().status

    with contextlib.closing(Server(0, seats=2)) as server:
        server.editors[0] = editor
        server.access.lan, server.access.tokens = True, ["first", "second"]
        for query in ("", "last=", "robot=1", "robot=1&token=second", "robot=2&token=second"):
            assert post(query) == 403
        assert post("robot=1&token=first", Origin="http://example.com") == 403
        assert "110 lb" in editor.path.read_text("utf-8")
        assert post("robot=1&token=first") == 200 and "100 lb" in editor.path.read_text("utf-8")
