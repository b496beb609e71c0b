"""A later `init`, and the text of a model as its user typed it."""

import random
import shutil
import tomllib
from pathlib import Path

import pytest

from frcsim_py.notation.toml_text import TomlText
from frcsim_py.workflows.editing.merge import _Merge, merge
from support import ROBOTS, ROOT, TANK_TOML, frcsim

PATH = Path("frcsim.toml")
ODD = '''# a title
format=1   # one
"a # b" . 'c=d' = "e # f"#g
  [ Look ]  # [not] = a key
list = [  # first
  1, # second
  [2],
]  # last
text = """
[no table]
# no comment"""
# below

# above
[[x]]
[x.y]
z = {a = 1}
'''


def roller(name, channel, more=""):
    return (
        f'\n[[mechanism]] # robot.py:{channel}\nname = "{name}"\ntype = "roller"\nmotor = "NEO"\n'
        f'motors = ["pwm:{channel}"]\nmass = 0.2    # GUESS\n{more}'
    )


def intake(name):
    return f'\n[intake]\nroller = "{name}"\nposition = [0.5, 0, 0.1]\nsize = [0.2, 0.6, 0.2]\n'


LAST = TANK_TOML + roller("motor 5", 5) + roller("motor 6", 6)


def test_a_file_is_written_back_as_it_was_read():
    models = [*ROBOTS.glob("*/frcsim.toml"), *(ROOT / "frcsim_py").rglob("*.toml")]
    for text in (ODD, *(path.read_text("utf-8") for path in models)):
        assert str(TomlText(text)) == text
    document = TomlText(ODD)
    assert document.get(("look", "list", 1, 0)) == 2 and document.get(("x", 0, "y", "z", "a")) == 1
    document.set(("look", "list", 0), 7)
    document.set(("x", 0, "y", "z", "a"), "6 in")
    assert str(document) == ODD.replace("  1, #", "  7, #").replace("a = 1", 'a = "6 in"')


def test_a_nested_header_takes_inits_new_comment_and_tables_keep_their_order():
    def model(remark):
        talon = f'\n[[code.talon]] # {remark}\ndevices = ["talonfx:9"]\n'
        return (
            TANK_TOML + roller("one", 5) + intake("one") + talon + "\n# Two.\n" + roller("two", 6)
        )

    own = model("first").replace("8.45", "9")
    assert str(TomlText(own)) == own
    work = _Merge(model("first"), own, model("second"))
    assert work.text(work.changes(), range(99)) == own.replace("first", "second")


def test_an_unedited_model_becomes_the_new_one_and_an_unchanged_draft_changes_nothing():
    new = TANK_TOML.replace("8.45", "10.71") + roller("rollers", 5, "gearing = 3\n")
    new += roller("feeder", 7) + intake("rollers") + "\n# The code also makes dio:3.\n"
    assert merge(LAST, LAST, new, PATH)[:] == (new, new, [])
    assert merge(LAST, new, LAST, PATH)[::2] == (new, [])


def test_edits_comments_names_and_removals_survive():
    own = TANK_TOML.replace("8.45", '"9:1"  # counted') + "# a note on the drive\n"
    own += "\n# Ours.\n" + roller("front", 5).replace("    # GUESS", "")
    new = TANK_TOML.replace("8.45", "10.71").replace("mass = 50", "mass = 52")
    new += roller("motor 6", 6) + roller("rollers", 5, "gearing = 3\n").replace("0.2", "0.4")
    merged = merge(LAST, own, new + intake("rollers"), PATH)
    expected = own.replace("mass = 50", "mass = 52") + "gearing = 3\n" + intake("front")
    assert merged.text == expected
    assert merged.kept == [
        '[drive] gearing: yours is "9:1", and init finds 10.71',
        '[[mechanism]] "front" mass: yours is 0.2, and init finds 0.4',
    ]
    assert merge(merged.record, expected, new + intake("rollers"), PATH)[::2] == (expected, [])


def test_a_new_name_reaches_the_users_own_tables():
    new = LAST.replace("motor 5", "rollers")
    assert merge(LAST, LAST + intake("Motor 5"), new, PATH).text == new + intake("rollers")


def test_the_controls_are_updated_beside_the_users_own_look():
    last, look = LAST + '\n[look.controls]\n"0:1" = "shoots"\n', "\n[look]\nteam = 9999\n"
    new = last.replace("shoots", "climbs")
    assert merge(last, last + look, new, PATH).text == new + look


def test_a_type_that_the_user_chose_takes_no_keys_of_another():
    own = LAST.replace('"roller"', '"turret"', 1)
    new = LAST.replace('"roller"', '"arm"\nlength = 0.3', 1)
    merged = merge(LAST, own, new, PATH)
    assert merged.text == own and 'yours is "turret", and init finds "arm"' in merged.kept[0]


def test_a_table_that_does_not_fit_is_left_out_and_offered_again():
    own = LAST.replace('["pwm:0"', '["pwm:7", "pwm:0"')
    new = LAST + roller("seven", 7) + roller("eight", 8)
    merged = merge(LAST, own, new, PATH)
    assert merged.text == own + roller("eight", 8)
    assert '"seven"' in merged.kept[0] and "pwm:7" in merged.kept[0]
    mended = LAST + roller("eight", 8)
    assert merge(merged.record, mended, new, PATH).text == mended + roller("seven", 7)


def test_with_no_record_nothing_is_changed_or_removed():
    new = TANK_TOML.replace("8.45", "9") + roller("rollers", 5) + intake("rollers")
    assert merge(None, LAST, new, PATH).text == LAST + intake("motor 5")


@pytest.mark.parametrize("name", ["kitbot", "rev_swerve", "swerve"])
def test_random_edits_on_both_sides_all_arrive(name):
    last = (ROBOTS / name / "frcsim.toml").read_text("utf-8")
    numbers = [
        (*address, *entry.key)
        for address, table in TomlText(last).addressed()
        for entry in table.entries
        if isinstance(entry.value, float)
    ] + [("chassis", "bumper_friction"), ("battery", "resistance"), ("drive", "damping")]
    for seed in range(3):
        choose, own, new, expected = random.Random(seed), *(TomlText(last) for _ in range(3))
        for address in numbers:
            for side, factor in ((new, 1.01), (own, 1.02)):
                if choose.random() < 0.5:
                    value = (TomlText(last).get(address) or 0.05) * factor
                    entry = side.set(address, value)
                    expected.set(address, value)
                    if side is own:
                        entry.above.append(f"# why {address}")
        text = merge(last, str(own), str(new), PATH).text
        assert tomllib.loads(text) == tomllib.loads(str(expected))
        assert {line for line in str(own).splitlines() if line[:1] == "#"} <= {*text.splitlines()}


def test_init_shows_the_difference_and_merges_only_when_asked(tmp_path):
    ignore = shutil.ignore_patterns("frcsim.toml", ".*")
    project = shutil.copytree(ROBOTS / "tank", tmp_path / "tank", ignore=ignore)
    assert frcsim("init", project).returncode == 0
    path, record = project / "frcsim.toml", project / ".frcsim" / "init" / "frcsim.toml"
    drafted = path.read_text("utf-8")
    older = drafted.replace('motor = "CIM"', 'motor = "NEO"', 1)
    record.write_text(older, "utf-8")

    def edited(text):
        return text.replace("[chassis]", "# Ours ✓\n[chassis]").replace("\n", "\r\n").encode()

    path.write_bytes(edited(older))
    assert '\n+motor = "CIM"' in frcsim("init", project).stdout
    assert path.read_bytes() == edited(older)
    assert frcsim("init", project, "--merge").returncode == 0
    assert path.read_bytes() == edited(drafted) and record.read_text("utf-8") == drafted
    assert (project / "frcsim.toml.1.bak").read_bytes() == edited(older)
