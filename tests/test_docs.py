import ast
import re
import shlex
import textwrap
from unittest.mock import Mock

import pytest
import typer

import error_codes
import reference
from frcsim_py import World
from frcsim_py.cli.main import app
from frcsim_py.robot.robot import Robot
from frcsim_py.workflows.testing import plugin
from matches import Arena
from support import ROBOTS, ROOT

PAGES = (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
COMMANDS = typer.main.get_command(app).commands
TURRET = """
[[mechanism]]
name = "turret"
type = "turret"
motor = "NEO"
motors = ["pwm:4"]
kinematic = true
"""


def blocks(page, language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL
    )


@pytest.mark.parametrize("name", reference.SCHEMAS)
def test_reference_is_up_to_date(name):
    assert (reference.DOCS / name).read_text("utf-8") == reference.page(name), (
        "run tests/reference.py"
    )


def test_the_page_of_errors_is_up_to_date():
    written = (reference.DOCS / "errors.md").read_text("utf-8")
    assert written == error_codes.page(), "run tests/reference.py"
    for code in ("value.comma", "battery.brownout", "hil.not-armed", "motor.backwards"):
        assert f"| `{code}` |" in written  # Each gets its code in another way.


def test_every_error_has_a_cure():
    assert not error_codes.CURE.search("The link has been closed. It can't be used.")
    rows = re.findall(r"(?m)^\| `(.*?)` \| (.*) \|$", (ROOT / "docs/errors.md").read_text("utf-8"))
    assert len(rows) > 200
    assert [code for code, text in rows if not error_codes.CURE.search(text)] == []


def test_model_examples_build(tmp_path):
    tank, swerve, mechanisms, handling = blocks("model.md", "toml")[:4]
    module = swerve[swerve.index("[[drive.module]]") :]
    others = (module.replace(":0", f":{2 * i}").replace(":1", f":{2 * i + 1}") for i in (1, 2, 3))
    for text, wheels in (
        (tank + mechanisms + handling, 2),
        (tank.split("[drive]")[0] + swerve + "".join(others), 4),
    ):
        (tmp_path / "frcsim.toml").write_text(text, "utf-8")
        assert len(Robot.load(World(), tmp_path / "frcsim.toml", (0, 0, 0)).wheels) == wheels


def test_field_examples_build(tmp_path):
    for text, pieces in zip(blocks("fields.md", "toml"), (504, 8, 0, 0), strict=True):
        (tmp_path / "field.toml").write_text(
            "format = 1\n" * ("format" not in text) + text, "utf-8"
        )
        assert len(Arena(tmp_path / "field.toml").pieces) == pieces


def test_the_example_of_a_foul_builds(tmp_path):
    (text,) = blocks("opponents.md", "toml")
    (tmp_path / "field.toml").write_text(f"format = 1\n{text}", "utf-8")
    assert list(Arena(tmp_path / "field.toml").game.referee.fouls) == ["contact in the safe zone"]


def test_the_new_games_example_builds(tmp_path):
    (tmp_path / "field.toml").write_text("format = 1\n" + blocks("new-game.md", "toml")[0], "utf-8")
    arena = Arena(tmp_path / "field.toml")
    assert (len(arena.pieces), arena.world.warnings) == (18, [])


def test_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks("python.md", "python"):
        exec(block, names)  # they hold their own assertions
    assert names["world"].time > 0


def test_every_other_toml_example_builds(tmp_path):
    """Each is a part of a model, so it is added to a whole one."""
    tank = blocks("model.md", "toml")[0] + TURRET
    swerve = (ROBOTS / "rev_swerve" / "frcsim.toml").read_text("utf-8")
    built = set()
    for page in PAGES:
        if page.name not in ("model.md", "fields.md", "opponents.md", "new-game.md"):
            for block in blocks(page, "toml"):
                base = swerve if "sparkmax" in block else tank
                (tmp_path / "frcsim.toml").write_text(f"{base}\n{block}", "utf-8")
                Robot.load(World(), tmp_path / "frcsim.toml", (0, 0, 0))
                built.add(page.name)
    assert built >= {"cameras.md", "devices.md", "java-and-cpp.md", "practice.md"}


def test_no_python_example_goes_unrun():
    """tests/e2e runs testing.md's and the tutorial's, and the tests of hardware in the loop begin with its lines."""
    from hil_support import ENABLE

    [lines] = blocks("hardware-in-the-loop.md", "python")
    assert ast.dump(ast.parse(textwrap.dedent(lines))) == ast.dump(ast.parse(ENABLE))
    pages = {page.name for page in PAGES if blocks(page, "python")}
    assert pages == {"hardware-in-the-loop.md", "python.md", "testing.md", "tutorial.md"}


def code_in(text):
    """Each line of a block that isn't Python, TOML or output, and each span in backquotes."""
    fence = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)
    for language, block in fence.findall(text):
        if language not in ("python", "toml", "text"):
            yield from (line.strip().removeprefix("- run: ") for line in block.splitlines())
    yield from re.findall(r"`([^`]+)`", fence.sub("", text))


def flags_of(*commands):
    commands += tuple(
        each for group in commands for each in getattr(group, "commands", {}).values()
    )
    parameters = (parameter for command in commands for parameter in command.params)
    return {"--help"}.union(*(each.opts + each.secondary_opts for each in parameters))


def unknown_words(text):
    """The commands and flags that frcsim doesn't have, of those that this text gives it."""
    for code in code_in(text):
        if found := re.match(r"(?:robotpy )?frcsim\s+([a-z][\w-]*)(.*)", code, re.DOTALL):
            if found[1] not in COMMANDS:
                yield found[1]
                continue
            rest, known = found[2], flags_of(COMMANDS[found[1]])
        elif re.match(r"--(?!frcsim-)[a-z]", code):
            rest, known = code, flags_of(*COMMANDS.values()) | {"--version", "--figures"}
        else:
            continue
        words = (word.strip("[]").partition("=")[0] for word in shlex.split(rest, comments=True))
        yield from (word for word in words if re.match("--?[a-z]", word) and word not in known)


def test_command_lines_name_real_commands_and_flags():
    wrong = "`frcsim fly`, `--atuo 3`\n```\nfrcsim check . [--json] --view # --x\n```"
    assert set(unknown_words(wrong)) == {"fly", "--atuo", "--view"}
    for page in PAGES:
        assert not list(unknown_words(page.read_text("utf-8"))), page.name


def is_portable(command):
    """Whether PowerShell, cmd and bash all run this line, with the same arguments."""
    if re.match(
        r"(pip|pytest|dask) |\./|[A-Z_]+=", command
    ):  # Windows's PATH seldom has the first.
        return False
    if not re.match(r"(frcsim|robotpy|python3?|py) |--?[a-z]", command):
        return True  # It is not a command.
    plain = r"(?!-[A-Za-z]\w*\.)[\w./:=+-]+"  # PowerShell splits -Left.Volts at its dot.
    quoted = r'"[^"$`%!\\]*"'
    return bool(re.fullmatch(rf"(?:(?:{plain}|{quoted})(?:\s+|$))+", command))


def all_commands():
    return [
        each for top in COMMANDS.values() for each in (top, *getattr(top, "commands", {}).values())
    ]


def help_texts():
    """Of each command, each of its flags, and the pytest plugin's."""
    for command in all_commands():
        yield command.name, command.help
        yield from ((f"{command.name} {each.opts[0]}", each.help) for each in command.params)
    options = Mock()
    plugin.pytest_addoption(options)
    for call in options.getgroup().addoption.call_args_list:
        yield call.args[0], call.kwargs["help"]


@pytest.mark.parametrize(
    "wrong",
    [
        *(
            f"frcsim run {words}"
            for words in ("'a b'", "$HOME", '"$HOME"', "%TEMP%", "~/a", "*.log")
        ),
        *(
            f"frcsim run . {words}"
            for words in ("\\", "&& cd", "# why", "> a", "| more", "[--json]")
        ),
        *("--start 2,4,0", "--robot red:parked@1", "--volts -Top.Volts", "--put a=(b)"),
        *("FRCSIM_DEBUG=1 frcsim run .", "./gradlew build", "pip install coacd"),
    ],
)
def test_what_a_windows_shell_would_change_is_noticed(wrong):
    assert not is_portable(wrong)


def test_commands_work_as_typed_in_powershell_and_cmd():
    texts = [page.read_text("utf-8") for page in (*PAGES, ROOT / "CHANGELOG.md")]
    texts = [re.sub(r"(?s)```yaml.*?```", "", text) for text in texts]  # GitHub runs that on Linux.
    codes = [code for text in texts for code in code_in(text)]
    codes += [code for _, text in help_texts() for code in code_in(text)]
    assert [code for code in codes if not is_portable(code)] == []


def stands_alone(text):
    """A fragment such as "Of one motor." or "The page's." needs what is around it to be understood."""
    first = re.split(r"(?<=\.)\s+(?=[A-Z])", text or "")[0]
    fragment = r"(Of|At|In|On|For|To|With|About|Along|Between|From|As|Such|If|Its?|That|Likewise)\b"
    return (
        bool(re.fullmatch(r"(?s)[A-Z`].*\.", text or ""))
        and len(first.split()) >= 3
        and not re.match(fragment, first)
        and not first.endswith("'s.")
    )


def test_help_texts_and_descriptions_of_keys_stand_alone():
    for wrong in (
        None,
        "or its address",
        "Of one motor, with its wires.",
        "The page's.",
        "Along x.",
    ):
        assert not stands_alone(wrong)
    texts = list(help_texts())
    for make_schema in reference.SCHEMAS.values():
        schema = make_schema()
        for title, table in {"top": schema, **schema["$defs"]}.items():
            texts.append((title, table["description"]))
            keys = table["properties"].items()
            texts += [(f"{title}.{key}", each.get("description")) for key, each in keys]
    assert [(name, text) for name, text in texts if not stands_alone(text)] == []


def test_every_command_is_listed():
    listed = " ".join(code_in((ROOT / "docs/running.md").read_text("utf-8"))).split()
    assert [name for name in COMMANDS if name not in listed] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_links_lead_somewhere():
    for page in (*PAGES, ROOT / "CHANGELOG.md"):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in anchors, f"{page.name}: {path}#{anchor}"


def test_nothing_says_to_install_frcsim_by_name():
    """It is installed from its folder, so that name would fail, or fetch somebody else's package."""
    for path in (*PAGES, *(ROOT / "frcsim_py").rglob("*.py"), *(ROOT / "bridge").rglob("*.py")):
        assert not re.search(r"pip install \W?frcsim", path.read_text("utf-8")), path.name
