"""Models, fields and tools' files as people type them: the right value, or the right cure."""

import json
import math

import pytest
from pydantic import TypeAdapter, ValidationError

from frcsim_py import InputError, files
from frcsim_py.field.loading import BUILT_IN, load_field
from frcsim_py.notation import unit_sizes, units
from frcsim_py.robot.model import load_model
from frcsim_py.workflows.discovery.tool_files import Document, read_tool_files
from support import ROBOTS, TANK_TOML

INCH, POUND, GRAVITY = 0.0254, 0.45359237, 9.80665
CRATES = BUILT_IN["crates"].read_text("utf-8")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="typed.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("kind", "texts", "expected"),
    [
        (units.Seconds, ["2:20", "02:20.0", "140 S", "140000 Ms"], 140),
        (units.Seconds, ["0:20"], 20),
        (units.Length, ["2 ft 6 in", "2' 6\"", "2'-6\"", "2’6”", "2 FT 6 INCHES"], 30 * INCH),
        (units.Length, ["3½ in", '3 ½"', "0 ft 3 1/2 in"], 3.5 * INCH),
        (units.Length, ["–½ in"], -INCH / 2),
        (units.Mass, ["115#", "115 lbm"], 115 * POUND),
        (units.Mass, ["2 KGS", "2000 gr"], 2),
        (units.Ratio, ["50/14*17/27*3", "(50/14) × (17/27) x (45:15)"], 50 / 14 * 17 / 27 * 3),
        (units.Angle, ["90º", "90˚", "0.25 Rotations", "0.25 REV"], math.pi / 2),
        (units.Torque, ["16 oz-in", "1 in-lbs"], INCH * POUND * GRAVITY),
        (units.Torque, ["20 kg-cm"], 0.2 * GRAVITY),
        (units.Resistance, ["20 MOhm", "20 mΩ"], 0.02),
        (units.Voltage, ["12600 mv"], 12.6),
        (units.Pressure, ["400 KPA", "0.4 MPa", 400_000], 4e5),
    ],
)
def test_quantities(kind, texts, expected):
    for text in texts:
        assert TypeAdapter(kind).validate_python(text) == pytest.approx(expected, rel=1e-12), text


def test_a_unit_is_exact_and_the_same_from_the_cache_or_past_a_spoilt_one(tmp_path, monkeypatch):
    monkeypatch.setattr(unit_sizes, "KEPT", kept := tmp_path / "new" / "units.json")
    exact = {"in": INCH, "ft": 0.3048, "lb": POUND, "lbf": POUND * GRAVITY, "deg": math.pi / 180}

    def in_a_new_process():
        unit_sizes._answers.cache_clear()
        assert unit_sizes.size_of("nonsense") is None
        return {unit: unit_sizes.size_of(unit)[0] for unit in exact}

    assert in_a_new_process() == exact
    kept.write_text('{"in": [0.02')
    assert in_a_new_process() == exact
    monkeypatch.setattr(unit_sizes, "_registry", None)
    assert in_a_new_process() == exact
    unit_sizes._answers.cache_clear()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_file_is_never_taken_for_another_encoding(encoding, caplog):
    for text in ("90°", "3½ in", "50×3", "é", "“6 in”", "a", "# coding: koi8-r é"):
        for end in ("", "\n", "\r\n", "\r"):
            assert files.decode((text + end).encode(encoding)) == text + "\n" * bool(end)
    assert files.decode(b"") == "" and not caplog.records
    assert files.decode("错误".encode("gbk"), "gbk") == "错误"


@pytest.mark.parametrize(
    ("kind", "given", "cure"),
    [
        (units.Ratio, "1:6.75", '"6.75:1" for a reduction'),
        (units.Ratio, "14:50", '"14/50"'),
        (units.Ratio, "9**9**9", '"6.75:1"'),
        (units.Length, "9**9**9 in", '"6 in"'),
        (units.Length, "-2 ft 6 in", '"6 in"'),
        (units.Seconds, "1:30 min", '"20 s"'),
        (units.Pressure, 60, '"60 psi"'),
    ],
)
def test_what_could_mean_two_things_is_refused(kind, given, cure):
    with pytest.raises(ValidationError) as caught:
        TypeAdapter(kind).validate_python(given)
    assert cure in caught.value.errors()[0]["ctx"]["error"].cure


@pytest.mark.parametrize(
    ("lines", "cure"),
    [
        ("[code]\nreal_robot = True", "lower case"),
        ('[look]\nmodel = "cad\\arm.glb"', "forward slashes"),
        ('[look]\nposition = ["6"", 0, 0]', "Write inches"),
        ("[look]\nposition = [.5, 0, 0]", "zero before"),
        ("[look]\nposition = [0,5, 0,5, 0]", "with a point"),
        ("[battery]\nvoltage = 12,6", "with a point"),
        ("// the battery", "with #"),
        ("```", "Remove that line"),
        ("[mechanism]\n[mechanism]", "[[table]]"),
        ('[camera]\nname = "a/b"', "slash"),
    ],
)
def test_a_slip_gets_its_own_cure(saved, lines, cure):
    with pytest.raises(InputError) as caught:
        load_model(saved(f"{TANK_TOML}{lines}\n"))
    assert cure in caught.value.cure


@pytest.mark.parametrize("typed", ['"cad\\robot.glb"', "'cad\\robot.glb'", '"cad\\\\robot.glb "'])
def test_a_windows_path(saved, typed):
    assert load_model(saved(f"{TANK_TOML}[look]\nmodel = {typed}")).look.model == "cad/robot.glb"


@pytest.mark.parametrize(
    ("path", "load", "keys"),
    [
        (ROBOTS / "lift" / "frcsim.toml", load_model, ("mount",)),
        (ROBOTS / "swerve" / "frcsim.toml", load_model, ("roller", "flywheel", "feeder")),
        (BUILT_IN["crates"], load_field, ("material", "piece")),
    ],
)
def test_a_name_is_found_in_any_case(saved, path, load, keys):
    text = clean = path.read_text("utf-8")
    for line in clean.splitlines():
        key, _, name = line.partition(' = "')
        if key in keys:
            text = text.replace(f"\n{line}", f'\n{key} = " {name.upper()}')
    assert text != clean and load(saved(text)) == load(path)


def test_an_intake_takes_its_piece_in_any_case(saved):
    text = (ROBOTS / "swerve" / "frcsim.toml").read_text("utf-8")
    (intake,) = load_model(saved(text.replace("[intake]", '[intake]\npiece = "FUEL"'))).intake
    assert intake.takes("fuel") and not intake.takes("crate")


def test_a_colour_is_found_in_any_case_and_a_misspelt_one_is_refused(saved):
    assert load_field(saved(CRATES.replace("crate = ", "Crate = "))).color["crate"] == "#c8904a"
    extension = 'format = 1\nextends = "crates"\n[Color]\n'
    field = load_field(saved(extension + '"Bay Divider" = "#010203"\nPILLAR = "light"'))
    assert (field.color["bay divider"], field.color["pillar"]) == ("#010203", "light")
    with pytest.raises(InputError, match=r'color\.pilar: .* Did you mean "pillar"'):
        load_field(saved(extension + 'pilar = "light"'))


def test_words_in_a_tools_file(saved, tmp_path):
    settings = {"holonomicMode": "False", "robotTrackwidth": "0.5", "driveMotorType": " neo "}
    path = saved(json.dumps(settings | {"a": 1, "b": "TRUE"}), "pathplanner/settings.json")
    (file,), _ = read_tool_files(tmp_path)
    assert (file.motor, file.numbers) == ("NEO", {"track_width": 0.5})
    assert [Document(path).flag(key) for key in "abc"] == [True, True, None]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"type": "Tank"}', "not Swerve or Differential"),
        ('{"type": "Swerve",\n}', "no comma after"),
        ("// mine\n{}", "no comment"),
        ("\r\n", "a.chor is empty"),
        ('{"config": {"mass": {"val": "54,4"}}}', "in a.chor, config.mass.val is '54,4'"),
    ],
)
def test_a_tools_file_that_is_left_out_says_why(saved, tmp_path, text, said):
    saved(text, "a.chor")
    files, (unreadable,) = read_tool_files(tmp_path)
    assert not files and said in unreadable.message
