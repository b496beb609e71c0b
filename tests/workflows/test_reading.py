"""Reading logs: every logger's shape, units and signs, what is wrong with unusable ones, damage."""

import json
import math
import random
import struct

import numpy as np
import pytest
from wpiutil.log import DataLogReader

import team_logs as logs
from frcsim_py.errors import InputError
from frcsim_py.workflows.calibration.reading import entries, wpilog
from frcsim_py.workflows.calibration.reading.logs import Signals, parts_in, read_logs
from frcsim_py.workflows.calibration.reading.units import UNITS
from team_logs import GEARING, TIME, TURN, Drive, model_of, write

SWERVE, TANK = Drive(True), Drive(False)
TANK_MODEL = model_of(logs.TANK)
FLYWHEEL = 100 + 60 * np.sin(TIME)  # rad/s
FLYWHEEL_VOLTS = logs.volts_for(FLYWHEEL, 2)


@pytest.fixture
def read(tmp_path):
    def read(content, model=TANK_MODEL, name="a.wpilog", **options):
        if isinstance(content, bytes):
            (tmp_path / name).write_bytes(content)
        else:
            write(tmp_path / name, content)
        found = read_logs([tmp_path / name], model, **options)
        parts_in(found, model, options.get("part"))
        return found[0]

    return read


def assert_wheels(log, drive):
    for wheel, *truth in zip(log.wheels, drive.volts, drive.distances, drive.speeds, strict=True):
        for series, values in zip(
            (wheel.volts, wheel.position, wheel.velocity), truth, strict=True
        ):
            assert series.held(TIME) == pytest.approx(values, abs=1e-3), series.source


def assert_heading(log, drive):
    heading = log.heading.held(TIME)
    assert heading - heading[0] == pytest.approx(drive.heading - drive.heading[0], abs=1e-6)


def test_entries_are_what_wpilibs_reader_finds(tmp_path, monkeypatch):
    monkeypatch.setattr(wpilog, "CHUNK", 1000)
    path, shares = write(tmp_path / "a.wpilog", logs.dashboard(TANK)), []
    topics, is_cut = wpilog.read_topics(path.read_bytes(), "a", shares.append)
    names, expected = {}, {}
    for record in DataLogReader(str(path)):
        if record.isStart():
            names[record.getStartData().entry] = record.getStartData().name
        elif not record.isControl():
            sample = record.getTimestamp() / 1e6, record.getDouble()
            expected.setdefault(names[record.getEntry()], []).append(sample)
    series = [each.series for each in entries.entries_of(topics)]
    assert {s.source: list(zip(s.time, s.values, strict=True)) for s in series} == expected
    assert len(expected) == 7 and not is_cut
    assert len(shares) > 20 and shares == sorted(shares) and shares[-1] == 1


def test_a_number_that_a_later_topic_takes_over_keeps_both():
    def record(number, payload):
        return struct.pack("<BBBB", 0, number, len(payload), 1) + payload

    def start(name):
        texts = b"".join(struct.pack("<I", len(t)) + t for t in (name, b"boolean", b""))
        return record(0, struct.pack("<BI", 0, 5) + texts)

    data = b"WPILOG\0\1\0\0\0\0" + start(b"a") + record(5, b"\1") + start(b"b") + record(5, b"\0")
    found = entries.entries_of(wpilog.read_topics(data, "a")[0])
    assert {each.name: list(each.series.values) for each in found} == {"a": [1], "b": [0]}


POSE = {
    "NT:/SmartDashboard/Field/Robot": [[p.x, p.y, p.rotation().degrees()] for p in SWERVE.poses]
}
POSE["NT:/SmartDashboard/Heading"] = SWERVE.heading / math.tau


@pytest.mark.parametrize(
    ("shape", "kind", "parts"),
    [
        (logs.advantage_kit, "talonfx", ["drive", "steering"]),
        (logs.epilogue, "sparkmax", ["drive"]),
        (logs.hoot, "talonfx", ["drive", "steering"]),
        (lambda d: logs.urcl(d, 3) | POSE, "sparkflex", ["drive", "steering"]),
        (lambda d: logs.revlog(d) | POSE, "sparkmax", ["drive", "steering"]),
    ],
)
def test_every_logger_gives_the_same_swerve(shape, kind, parts, read):
    log = read(shape(SWERVE), model_of(logs.swerve(kind)))
    assert log.driven_parts == parts
    assert_wheels(log, SWERVE)
    assert_heading(log, SWERVE)
    for index, module in enumerate(log.steering):
        turned = np.exp(1j * module.position.held(TIME))
        assert turned == pytest.approx(np.exp(1j * SWERVE.angles[index]), abs=1e-4)
        assert abs(np.diff(module.position.values)).max() < 0.2
        if module.volts:
            assert module.volts.held(TIME) == pytest.approx(SWERVE.steer_volts[index], abs=1e-3)
    assert len(log.steering) == 4 and log.odometry.values[:, 0] == pytest.approx(SWERVE.x)


def test_an_id_on_two_buses_goes_to_the_bus_that_the_log_is_of(read):
    table = logs.swerve("talonfx") | {"mechanism": [logs.SHOOTER | {"motors": ["talonfx:1@b"]}]}
    stem = "Phoenix6/TalonFX-{}/".format
    table["mechanism"][0]["motors"].append("talonfx:9@b")
    content = {stem(n) + "MotorVoltage": FLYWHEEL_VOLTS for n in (1, 9)}
    content[stem(1) + "Velocity"] = 2 * FLYWHEEL / math.tau
    assert read(content, model_of(table)).driven_parts == ["Top shooter"]
    assert read(logs.hoot(SWERVE), model_of(table)).driven_parts == ["drive", "steering"]


def test_vision_is_told_from_odometry(read):
    botpose = [[p.x, p.y, 0, 0, 0, p.rotation().degrees(), 60.0, 2] for p in SWERVE.poses]
    botpose[5:8] = [[0.0] * 8] * 3
    content = logs.advantage_kit(SWERVE) | {"NT:/limelight/botpose_wpiblue": botpose}
    log = read(content, model_of(logs.swerve()))
    structs, limelight = log.vision
    assert log.odometry.source == "/RealOutputs/Odometry/Robot"
    assert np.cos(structs.values[:, 2] - SWERVE.heading) == pytest.approx(1)
    assert limelight.time == pytest.approx(np.delete(TIME, [5, 6, 7]) - 0.06)
    assert log.wheels[0].current.values[0] == 7 and log.battery.values[0] == logs.BATTERY


def test_a_modules_zero_that_nothing_confirms_is_said(read):
    log = read(logs.revlog(SWERVE), model_of(logs.swerve()))
    assert [note.split()[0] for note in log.notes] == ["[data.steering-unchecked]"]


@pytest.mark.parametrize(
    "shape", [lambda d: logs.urcl(d, 1), lambda d: logs.urcl(d, 2), logs.urcl_export, logs.revlog]
)
def test_every_logger_gives_the_same_tank(shape, read):
    log = read(shape(TANK))
    assert_wheels(log, TANK)
    assert log.notes == []


@pytest.mark.parametrize(
    ("left", "right", "notes"),
    [
        ((1, 1, 1), (1, 1, 1), []),
        ((1, 1, 1), (1, -1, -1), []),  # a sensor is reversed
        ((1, -1, 1), (1, 1, 1), []),  # only its position is
        ((1, 1, 1), (-1, -1, -1), []),  # a whole side is
        (*[(1, 1 / 0.0254, 1 / 0.0254)] * 2, ["[data.units-inferred]"]),
        (*[(1, GEARING / TURN, 60 * GEARING / TURN)] * 2, ["[data.units-inferred]"]),
    ],
)
def test_units_and_signs_come_from_the_motion(left, right, notes, read):
    log = read(logs.dashboard(TANK, (left, right)))
    assert_wheels(log, TANK)
    assert_heading(log, TANK)
    assert [note.split()[0] for note in log.notes] == notes


@pytest.mark.parametrize(("name", "size"), [("Gyro", 1), ("Gyro", 57.29578), ("GyroRadians", -1)])
def test_wheels_that_overstate_a_slight_turn_dont_change_the_gyros_unit(name, size, read):
    straight = Drive(False, turning=0.2)
    content = logs.dashboard(straight)
    del content["NT:/SmartDashboard/Gyro"]
    log = read(content | {name: straight.heading / 5 * size})
    assert log.heading.held(TIME) == pytest.approx(straight.heading / 5)


def test_a_velocity_that_is_really_a_position_is_left_out_on_every_wheel(read):
    content = logs.dashboard(TANK) | {"NT:/SmartDashboard/Right Speed": TANK.distances[1] - 4}
    log = read(content)
    assert [note.split()[0] for note in log.notes] == ["[data.velocity-unused]"]
    for wheel, distances in zip(log.wheels, TANK.distances, strict=True):
        assert wheel.velocity is None and wheel.position.held(TIME) == pytest.approx(distances)


def test_resets_and_glitches_are_taken_out(read):
    content = logs.dashboard(TANK)
    content["NT:/SmartDashboard/Left Distance"][150:] -= TANK.distances[0, 149]
    content["NT:/SmartDashboard/Right Speed"][[30, 31]] = 4000, math.nan
    content["NT:/SmartDashboard/Gyro"] = np.degrees(TANK.heading - 2.5 * (TIME > 3))
    log = read(content)
    assert log.wheels[0].position.held(TIME) == pytest.approx(TANK.distances[0], abs=0.05)
    assert log.wheels[1].velocity.held(TIME) == pytest.approx(TANK.speeds[1], abs=0.1)
    assert log.heading.held(TIME) == pytest.approx(TANK.heading, abs=0.01)


@pytest.mark.parametrize(
    ("factors", "code", "words"),
    [
        ((1, 1 / 0.3048, 1 / 0.3048), "data.units", "--units turns or --units ft"),
        ((1, 1e5, 1e5), "data.units", "times as fast as drive.gearing"),
        ((1000, 1, 1), "data.units", "millivolts"),
        ((1 / 12, 1, 1), "data.units", "duty cycle"),
        ((1, 0, 0), "data.no-motion", "plugged in"),
        ((0, 1, 1), "data.no-volts", "stay at zero"),
        ((1, math.nan, math.nan), "data.too-short", "whole samples"),
    ],
)
def test_unusable_data_is_explained(factors, code, words, read):
    with pytest.raises(InputError) as caught:
        read(logs.dashboard(TANK, (factors, factors)))
    assert caught.value.code == code and words in str(caught.value)


def test_flags_name_entries_and_units(read):
    content = {}
    for n, side in enumerate("ab"):
        signals = -TANK.volts[n], TANK.distances[n] / 0.3048, TANK.speeds[n] / 0.3048
        content |= {f"{side}/{name}": each for name, each in zip("VPW", signals, strict=True)}
    signals = Signals(["-a/v", "-b/v"], ["a/W", "b/W"], ["a/P", "b/P"])
    assert_wheels(read(content, signals=signals, unit=UNITS["ft"], part="Drive"), TANK)
    for options, words in (
        ({"signals": signals, "unit": UNITS["in"], "part": "drive"}, "with --units ft they"),
        ({"signals": signals}, "Give --part"),
        ({"signals": Signals(["a/V"], ["W"])}, "Several entries"),
        ({"part": "shoter"}, 'Did you mean "Top shooter"'),
    ):
        with pytest.raises(InputError, match=words):
            read(content, **options)


@pytest.mark.parametrize(
    ("volts", "velocity", "size", "unit"),
    [
        ("NT:/SmartDashboard/top_shooter volts", "NT:/SmartDashboard/top_shooter RPM", 60, ""),
        ("voltage-wheel-TopShooter", "velocity-wheel-TopShooter", 60, "Rotation per Minute"),
        ("/TopShooter/MotorVoltage", "/TopShooter/Velocity", 1, '{"unit": "R/s"}'),
    ],
)
def test_a_mechanism_is_found_by_its_name(volts, velocity, size, unit, read):
    others = {
        "/TopShooter/TargetVelocity": FLYWHEEL + 9,
        "/TopShooter/PivotVoltage": TANK.volts[0],
        "/TopShooter/PivotVelocity": TANK.speeds[0],
    }
    log = read(others | {volts: FLYWHEEL_VOLTS, velocity: (FLYWHEEL * size / math.tau, unit)})
    assert log.mechanisms["Top shooter"].velocity.held(TIME) == pytest.approx(FLYWHEEL)
    assert log.driven_parts == ["Top shooter"] and log.notes == []


def test_rivals_for_a_part_are_listed_with_their_flags(read):
    content = {"A/Volts": FLYWHEEL_VOLTS, "A/Speed": FLYWHEEL}
    with pytest.raises(InputError, match="which-part"):
        read(content)
    assert read(content, part="top shooter").driven_parts == ["Top shooter"]
    with pytest.raises(InputError) as caught:
        read(content | {"B/Volts": np.sin(5 * TIME), "B/Speed": FLYWHEEL}, part="top shooter")
    assert caught.value.cure.splitlines()[1:] == [
        f'  --volts "{name}/Volts" --velocity "{name}/Speed"' for name in "AB"
    ]


def test_a_log_without_volts_says_what_to_log(read):
    content = {name: v for name, v in logs.advantage_kit(SWERVE).items() if "Volts" not in name}
    with pytest.raises(InputError, match="no-motors") as caught:
        read(content, model_of(logs.swerve()))
    assert "vision" in caught.value.cause
    assert 'SmartDashboard.putNumber("Drive/FrontLeft/Volts"' in caught.value.cure


def test_modes_and_tests_become_spans(read):
    states = ["none", "quasistatic-forward", "none", "dynamic-reverse"]
    content = logs.dashboard(TANK) | {
        "DS:enabled": ([False, True, False, True], "", [0.5, 1.5, 4, 4.5]),
        "DS:autonomous": ([True, False], "", [0.5, 4.2]),
        "sysid-test-state-TopShooter": (states, "", [1, 2, 3, 5]),
    }
    log = read(content)
    assert [(s.name, s.start, round(s.end, 2)) for s in log.spans_of("drive")] == [
        ("autonomous", 1.5, 4),
        ("teleop", 4.5, 6.98),
    ]
    assert [(s.test, s.start) for s in log.spans_of("Top shooter")] == [
        ("quasistatic", 2),
        ("dynamic", 5),
    ]


def sysid_json(per_rotation=TURN, is_old=False):
    """frc-characterization gave volts no sign, and began with a row from the run before."""
    document = {"test": "Drivetrain", "units": "Meters", "unitsPerRotation": TURN}
    for name, sign in ("slow-forward", 1), ("fast-backward", -1):
        volts, motion = sign * TANK.volts, sign * np.vstack([TANK.distances, TANK.speeds])
        columns = [TIME, *volts, *motion / per_rotation, TANK.heading * sign, TIME]
        if is_old:
            columns = [TIME, 12 + 0 * TIME, TIME, *abs(volts), *columns[3:8]]
        rows = np.transpose(columns).tolist()
        document[name] = [[0.995, 12, 0, 11, 11, *rows[0][5:]]] * is_old + rows
    return document


def test_sysids_json_in_every_form(read):
    feet = sysid_json() | {"units": "Feet", "unitsPerRotation": str(TURN / 0.3048)}
    for name, data in {
        "sysid.json": json.dumps(sysid_json()).encode(),
        "old.json": json.dumps(sysid_json(is_old=True)).encode(),
        "scaled.json": json.dumps(sysid_json(1.0)).encode(),
        "notepad.JSON": json.dumps(feet, indent=1).replace("\n", "\r\n").encode("utf-16"),
    }.items():
        log = read(data, name=name)
        assert [note.split()[0] for note in log.notes] == ["[data.already-scaled]"] * ("sc" in name)
        for test, sign in zip(log.tests, (1, -1), strict=True):
            times = test.start + TIME - TIME[0]
            assert log.wheels[1].volts.held(times) == pytest.approx(sign * TANK.volts[1])
            assert log.wheels[1].velocity.held(times) == pytest.approx(sign * TANK.speeds[1])


def test_a_cut_off_log_is_used_as_far_as_it_goes_or_else_explained(read, tmp_path):
    whole = write(tmp_path / "a.wpilog", logs.dashboard(TANK)).read_bytes()
    assert read(whole[:-3]).notes[0].startswith("[log.cut-off]")
    for data, code in (
        (whole[:4], "log.cut-off"),
        (whole[:100], "log.cut-off"),
        (json.dumps(sysid_json()).encode()[:5000], "log.cut-off"),
        (b"", "log.unknown"),
        (b"time,volts\n0,1", "log.unknown"),
        (b'{"name": "a path"}', "log.unknown"),
        (b'{"slow-forward": [[1, 2], [3]]}', "log.damaged"),
    ):
        with pytest.raises(InputError, match=code):
            read(data)
    with pytest.raises(InputError, match="Tuner X"):
        read(b"rio", name="match.HOOT")


def damaged_bytes(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice((1, 3, 30))):
        at, size = chance.randrange(len(data) + 1), chance.choice((1, 1, 1, 8, 300))
        data[at : at + size] = chance.randbytes(chance.choice((size, size, size, 0)))
    return bytes(data)


def damaged_values(document, chance):
    odd = (None, "x", [], [[]], {}, -1, 0, 1e-300, 1e8, -1e308, 10**400, math.nan, math.inf, True)
    for _ in range(chance.choice((1, 2, 20))):
        owner, key = document, chance.choice(list(document))
        while isinstance(owner[key], list) and owner[key] and chance.random() < 0.95:
            owner, key = owner[key], chance.randrange(len(owner[key]))
        owner[key] = json.loads(json.dumps(chance.choice(odd)))
    return json.dumps(document).encode()


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_damaged_log_is_read_or_refused(read, tmp_path, count=60):
    chance, outcomes, swerve = random.Random(0), set(), model_of(logs.swerve("talonfx"))
    shapes = [(logs.dashboard(TANK), TANK_MODEL), (logs.urcl(TANK, 1), TANK_MODEL)]
    shapes += [(logs.advantage_kit(SWERVE), swerve), (logs.hoot(SWERVE), swerve)]
    files = [(write(tmp_path / "a.wpilog", c).read_bytes(), model) for c, model in shapes]
    for number in range(count):
        data, model = chance.choice(files)
        data = damaged_bytes(data, chance)
        if number % 3 == 0:
            data, model = damaged_values(sysid_json(is_old=number % 2), chance), TANK_MODEL
        try:
            log = read(data, model)
        except InputError as error:
            outcomes.add(error.code)
        else:
            outcomes.add("read")
            for series in (s for m in log.wheels for s in (m.volts, m.velocity, m.position) if s):
                assert np.isfinite(series.values).all() and (np.diff(series.time) >= 0).all()
    assert {"read", "log.damaged"} < outcomes
